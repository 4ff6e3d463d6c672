/** What the text of a cell means: which type a column of them has, and their exact values. */
@NullMarked
package dev.pintail.load.internal.value;

import org.jspecify.annotations.NullMarked;
