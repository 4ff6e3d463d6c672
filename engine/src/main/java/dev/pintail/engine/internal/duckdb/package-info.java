/** The embedded DuckDB, and the Java functions that it calls. */
@NullMarked
package dev.pintail.engine.internal.duckdb;

import org.jspecify.annotations.NullMarked;
