/** Replays a table of another format as commits to a lake. */
@NullMarked
package dev.pintail.bridge.internal.source;

import org.jspecify.annotations.NullMarked;
