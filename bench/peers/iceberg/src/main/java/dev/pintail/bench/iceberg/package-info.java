/** Iceberg's side of the one-row commit. */
@NullMarked
package dev.pintail.bench.iceberg;

import org.jspecify.annotations.NullMarked;
