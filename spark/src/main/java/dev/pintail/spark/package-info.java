/** The Spark catalog, {@link dev.pintail.spark.PintailCatalog}. */
@NullMarked
package dev.pintail.spark;

import org.jspecify.annotations.NullMarked;
