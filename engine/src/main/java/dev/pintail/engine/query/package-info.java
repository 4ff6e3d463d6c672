/**
 * For programs that write SQL for the engine: a connection, and the scratch objects of a statement.
 */
@NullMarked
package dev.pintail.engine.query;

import org.jspecify.annotations.NullMarked;
