/** Statements as text and tokens. */
@NullMarked
package dev.pintail.sql.internal.syntax;

import org.jspecify.annotations.NullMarked;
