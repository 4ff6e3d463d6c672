/** A transaction's changes, laid over its snapshot. */
@NullMarked
package dev.pintail.internal.transaction;

import org.jspecify.annotations.NullMarked;
