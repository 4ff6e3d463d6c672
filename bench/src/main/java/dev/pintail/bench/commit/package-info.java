/** The one-row commit, as each contender makes it. */
@NullMarked
package dev.pintail.bench.commit;

import org.jspecify.annotations.NullMarked;
