/**
 * DuckLake's SQL: open a {@link dev.pintail.sql.Database}, connect a {@link
 * dev.pintail.sql.Session}, and run statements.
 */
@NullMarked
package dev.pintail.sql;

import org.jspecify.annotations.NullMarked;
