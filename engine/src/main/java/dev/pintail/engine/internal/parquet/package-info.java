/** Reads what Parquet files say about themselves, and tries files that others wrote. */
@NullMarked
package dev.pintail.engine.internal.parquet;

import org.jspecify.annotations.NullMarked;
