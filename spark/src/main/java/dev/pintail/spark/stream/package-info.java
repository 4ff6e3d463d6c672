/** Follows a table from Structured Streaming. */
@NullMarked
package dev.pintail.spark.stream;

import org.jspecify.annotations.NullMarked;
