/** Prints results and messages. */
@NullMarked
package dev.pintail.cli.internal.output;

import org.jspecify.annotations.NullMarked;
