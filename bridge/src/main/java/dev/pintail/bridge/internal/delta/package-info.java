/** Writes and reads Delta logs. */
@NullMarked
package dev.pintail.bridge.internal.delta;

import org.jspecify.annotations.NullMarked;
