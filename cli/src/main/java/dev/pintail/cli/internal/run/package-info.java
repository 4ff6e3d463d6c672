/** Runs scripts in a session that a signal ends cleanly. */
@NullMarked
package dev.pintail.cli.internal.run;

import org.jspecify.annotations.NullMarked;
