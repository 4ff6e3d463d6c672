/** Pintail's own state, in the {@code pintail_*} tables. */
@NullMarked
package dev.pintail.internal.catalog.state;

import org.jspecify.annotations.NullMarked;
