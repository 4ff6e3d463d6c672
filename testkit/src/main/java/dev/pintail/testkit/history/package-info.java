/**
 * Random histories of a lake, checked against an in-memory model. Start at {@link
 * dev.pintail.testkit.history.HistoryRunner}.
 */
@NullMarked
package dev.pintail.testkit.history;

import org.jspecify.annotations.NullMarked;
