/** Turns a lake's table into files that readers of another format get right. */
@NullMarked
package dev.pintail.bridge.internal.view;

import org.jspecify.annotations.NullMarked;
