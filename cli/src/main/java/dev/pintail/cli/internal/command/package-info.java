/** The subcommands, and the options that they share. {@link Subcommands} lists them. */
@NullMarked
package dev.pintail.cli.internal.command;

import org.jspecify.annotations.NullMarked;
