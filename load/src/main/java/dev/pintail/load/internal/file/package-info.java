/** The rows of CSV, JSON and Parquet files. */
@NullMarked
package dev.pintail.load.internal.file;

import org.jspecify.annotations.NullMarked;
