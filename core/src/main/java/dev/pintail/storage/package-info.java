/** Where a lake's files are kept. */
@NullMarked
package dev.pintail.storage;

import org.jspecify.annotations.NullMarked;
