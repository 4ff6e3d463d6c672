/** Starts the command quickly. It uses nothing but the JDK. */
@NullMarked
package dev.pintail.cli.internal.boot;

import org.jspecify.annotations.NullMarked;
