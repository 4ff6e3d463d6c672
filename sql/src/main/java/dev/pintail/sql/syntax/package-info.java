/** Statements as text and tokens. */
@NullMarked
package dev.pintail.sql.syntax;

import org.jspecify.annotations.NullMarked;
