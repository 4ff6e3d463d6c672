/** Writes and reads Delta logs. */
@NullMarked
package dev.pintail.bridge.delta;

import org.jspecify.annotations.NullMarked;
