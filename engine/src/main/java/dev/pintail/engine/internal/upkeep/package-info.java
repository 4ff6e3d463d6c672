/** The row work behind a lake's procedures. */
@NullMarked
package dev.pintail.engine.internal.upkeep;

import org.jspecify.annotations.NullMarked;
