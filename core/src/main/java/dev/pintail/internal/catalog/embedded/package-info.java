/** A catalog in a SQLite or DuckDB file. */
@NullMarked
package dev.pintail.internal.catalog.embedded;

import org.jspecify.annotations.NullMarked;
