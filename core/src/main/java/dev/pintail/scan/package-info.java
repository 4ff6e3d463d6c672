/** Turns a table, a snapshot and a filter into a plan that any engine can run. */
@NullMarked
package dev.pintail.scan;

import org.jspecify.annotations.NullMarked;
