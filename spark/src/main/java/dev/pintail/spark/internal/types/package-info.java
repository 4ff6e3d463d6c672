/** The lake's types, values and conditions, as Spark has them. */
@NullMarked
package dev.pintail.spark.internal.types;

import org.jspecify.annotations.NullMarked;
