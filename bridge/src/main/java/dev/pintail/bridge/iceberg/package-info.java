/** Writes and reads Iceberg metadata. */
@NullMarked
package dev.pintail.bridge.iceberg;

import org.jspecify.annotations.NullMarked;
