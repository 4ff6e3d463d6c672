/** Reads and writes the metadata in its SQL database. Internal to the core. */
@NullMarked
package dev.pintail.catalog;

import org.jspecify.annotations.NullMarked;
