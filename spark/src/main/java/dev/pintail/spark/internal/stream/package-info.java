/** Follows a table from Structured Streaming. */
@NullMarked
package dev.pintail.spark.internal.stream;

import org.jspecify.annotations.NullMarked;
