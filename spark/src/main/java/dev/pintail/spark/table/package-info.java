/** A lake's tables as Spark sees them, and their definition. */
@NullMarked
package dev.pintail.spark.table;

import org.jspecify.annotations.NullMarked;
