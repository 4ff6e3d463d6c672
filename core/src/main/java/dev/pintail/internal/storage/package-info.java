/** Routes paths to their stores, caches remote files on disk, and checks checksums. */
@NullMarked
package dev.pintail.internal.storage;

import org.jspecify.annotations.NullMarked;
