/** Picks the files and rows that a scan needs. */
@NullMarked
package dev.pintail.internal.scan;

import org.jspecify.annotations.NullMarked;
