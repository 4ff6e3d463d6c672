/** Writes a table's rows as plain files, for tools that know nothing of lakes. */
@NullMarked
package dev.pintail.sql.export;

import org.jspecify.annotations.NullMarked;
