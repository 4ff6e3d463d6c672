/** A read-only Iceberg REST catalog over a live lake. */
@NullMarked
package dev.pintail.bridge.internal.rest;

import org.jspecify.annotations.NullMarked;
