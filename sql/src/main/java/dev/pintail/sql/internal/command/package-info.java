/** Carries out each kind of statement. One that concerns no lake goes to DuckDB. */
@NullMarked
package dev.pintail.sql.internal.command;

import org.jspecify.annotations.NullMarked;
