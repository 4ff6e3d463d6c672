/** Prints results and messages. */
@NullMarked
package dev.pintail.cli.output;

import org.jspecify.annotations.NullMarked;
