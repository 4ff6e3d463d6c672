/** Plans flushes and compactions, and finds the files that nothing needs. */
@NullMarked
package dev.pintail.internal.maintenance;

import org.jspecify.annotations.NullMarked;
