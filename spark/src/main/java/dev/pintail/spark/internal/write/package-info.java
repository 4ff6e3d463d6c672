/** Writes rows and runs maintenance jobs in Spark tasks, and commits the result on the driver. */
@NullMarked
package dev.pintail.spark.internal.write;

import org.jspecify.annotations.NullMarked;
