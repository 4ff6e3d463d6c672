/** Connections, transactions and statements, on any kind of catalog. */
@NullMarked
package dev.pintail.internal.catalog.connection;

import org.jspecify.annotations.NullMarked;
