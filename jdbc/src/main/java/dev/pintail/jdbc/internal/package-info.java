/** The objects of {@code java.sql}, over a session. */
@NullMarked
package dev.pintail.jdbc.internal;

import org.jspecify.annotations.NullMarked;
