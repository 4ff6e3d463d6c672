/** A lake's tables as Spark sees them, and their definition. */
@NullMarked
package dev.pintail.spark.internal.table;

import org.jspecify.annotations.NullMarked;
