/**
 * Random interleavings of open transactions, checked against a model of the rules of conflict.
 * Start at {@link dev.pintail.testkit.interleaving.Interleavings}.
 */
@NullMarked
package dev.pintail.testkit.interleaving;

import org.jspecify.annotations.NullMarked;
