/** The table functions through which SQL inspects and maintains a lake. */
@NullMarked
package dev.pintail.sql.internal.function;

import org.jspecify.annotations.NullMarked;
