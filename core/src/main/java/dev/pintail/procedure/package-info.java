/** The named operations on a lake, which every door runs alike, and the way to supply more. */
@NullMarked
package dev.pintail.procedure;

import org.jspecify.annotations.NullMarked;
