/** The {@code pintail} command. */
@NullMarked
package dev.pintail.cli;

import org.jspecify.annotations.NullMarked;
