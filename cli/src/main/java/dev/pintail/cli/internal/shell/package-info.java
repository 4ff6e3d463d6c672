/** The interactive shell. */
@NullMarked
package dev.pintail.cli.internal.shell;

import org.jspecify.annotations.NullMarked;
