/**
 * Files into tables, and tables into files: the procedures {@code load} and {@code export}, for SQL
 * and for {@code Engine.call}.
 */
@NullMarked
package dev.pintail.load;

import org.jspecify.annotations.NullMarked;
