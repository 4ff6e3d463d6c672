/** The interactive shell. */
@NullMarked
package dev.pintail.cli.shell;

import org.jspecify.annotations.NullMarked;
