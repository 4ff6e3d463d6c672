/** The driver's hold on a lake, and what executors need to reach its files. */
@NullMarked
package dev.pintail.spark.internal.lake;

import org.jspecify.annotations.NullMarked;
