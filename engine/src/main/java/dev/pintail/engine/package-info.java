/**
 * The Java API for reading and writing a lake's rows: start at {@link dev.pintail.engine.Engine}.
 */
@NullMarked
package dev.pintail.engine;

import org.jspecify.annotations.NullMarked;
