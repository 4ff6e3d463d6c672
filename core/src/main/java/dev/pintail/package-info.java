/** The entry point, {@link dev.pintail.Lake}. */
@NullMarked
package dev.pintail;

import org.jspecify.annotations.NullMarked;
