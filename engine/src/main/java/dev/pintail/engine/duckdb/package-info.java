/**
 * Runs the core's plans on an embedded DuckDB. The SQL layer builds on this; applications use
 * {@link dev.pintail.engine.Engine}.
 */
@NullMarked
package dev.pintail.engine.duckdb;

import org.jspecify.annotations.NullMarked;
