/** An open catalog, and what is remembered of it between transactions. */
@NullMarked
package dev.pintail.internal.catalog;

import org.jspecify.annotations.NullMarked;
