/** Brings the rows of a running query to Java, in bounded memory. */
@NullMarked
package dev.pintail.engine.internal.cursor;

import org.jspecify.annotations.NullMarked;
