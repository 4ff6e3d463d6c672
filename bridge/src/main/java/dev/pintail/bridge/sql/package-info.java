/** The bridge as SQL procedures. */
@NullMarked
package dev.pintail.bridge.sql;

import org.jspecify.annotations.NullMarked;
