/** Writes and reads Iceberg metadata. */
@NullMarked
package dev.pintail.bridge.internal.iceberg;

import org.jspecify.annotations.NullMarked;
