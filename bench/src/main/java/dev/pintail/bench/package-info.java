/** The benchmark command. */
@NullMarked
package dev.pintail.bench;

import org.jspecify.annotations.NullMarked;
