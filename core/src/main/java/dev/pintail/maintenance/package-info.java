/** Plans the jobs that keep a lake small and fast, and removes what no snapshot needs. */
@NullMarked
package dev.pintail.maintenance;

import org.jspecify.annotations.NullMarked;
