/**
 * Rewrites queries so that DuckDB can run them: references to lakes become scans of files and rows.
 */
@NullMarked
package dev.pintail.sql.internal.query;

import org.jspecify.annotations.NullMarked;
