/** Runs the core's scan plans as Spark tasks. */
@NullMarked
package dev.pintail.spark.internal.read;

import org.jspecify.annotations.NullMarked;
