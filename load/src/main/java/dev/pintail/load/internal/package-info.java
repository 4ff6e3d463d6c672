/**
 * Loads people's files into a table, and changes no value on the way. A file is read twice: a
 * survey of every row settles its layout, spellings and types, and then its rows are converted.
 */
@NullMarked
package dev.pintail.load.internal;

import org.jspecify.annotations.NullMarked;
