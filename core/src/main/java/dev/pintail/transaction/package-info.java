/** Changes laid over a snapshot, and the one path by which they are committed. */
@NullMarked
package dev.pintail.transaction;

import org.jspecify.annotations.NullMarked;
