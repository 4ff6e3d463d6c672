/** The one path by which a transaction's changes reach the catalog. */
@NullMarked
package dev.pintail.internal.commit;

import org.jspecify.annotations.NullMarked;
