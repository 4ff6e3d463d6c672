/** Writes rows to files, and records them in a transaction. */
@NullMarked
package dev.pintail.engine.internal.write;

import org.jspecify.annotations.NullMarked;
