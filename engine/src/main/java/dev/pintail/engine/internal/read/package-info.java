/** Spells the core's scan plans as SQL. */
@NullMarked
package dev.pintail.engine.internal.read;

import org.jspecify.annotations.NullMarked;
