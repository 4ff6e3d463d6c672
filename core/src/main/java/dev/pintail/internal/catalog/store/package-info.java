/** The SQL for the format's {@code ducklake_*} tables, one class for each subject. */
@NullMarked
package dev.pintail.internal.catalog.store;

import org.jspecify.annotations.NullMarked;
