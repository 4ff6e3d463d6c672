/** Immutable values of the format, and the rules that need nothing but those values. */
@NullMarked
package dev.pintail.model;

import org.jspecify.annotations.NullMarked;
