/** A lake as Iceberg and Delta: procedures that publish and import tables, and a REST catalog. */
@NullMarked
package dev.pintail.bridge;

import org.jspecify.annotations.NullMarked;
