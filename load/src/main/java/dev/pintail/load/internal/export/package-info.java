/** Writes a table's rows as plain files, for tools that know nothing of lakes. */
@NullMarked
package dev.pintail.load.internal.export;

import org.jspecify.annotations.NullMarked;
