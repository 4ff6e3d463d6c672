/** Reads and writes the Parquet files of a lake, with Spark's decoder and parquet-java. */
@NullMarked
package dev.pintail.spark.internal.parquet;

import org.jspecify.annotations.NullMarked;
