/** What all parts of the bridge run with. */
@NullMarked
package dev.pintail.bridge.work;

import org.jspecify.annotations.NullMarked;
