/** Publishes a lake's tables as Delta or Iceberg, and imports tables of those formats. */
@NullMarked
package dev.pintail.bridge.internal;

import org.jspecify.annotations.NullMarked;
