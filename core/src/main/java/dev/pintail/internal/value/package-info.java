/** Parses, prints, compares and converts values as DuckDB does. */
@NullMarked
package dev.pintail.internal.value;

import org.jspecify.annotations.NullMarked;
