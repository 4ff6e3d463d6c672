/** Copies a catalog into a database of any kind. */
@NullMarked
package dev.pintail.internal.catalog.copy;

import org.jspecify.annotations.NullMarked;
