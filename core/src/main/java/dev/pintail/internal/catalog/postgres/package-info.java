/** A catalog in PostgreSQL, reached as libpq would reach it. */
@NullMarked
package dev.pintail.internal.catalog.postgres;

import org.jspecify.annotations.NullMarked;
