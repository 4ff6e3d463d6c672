/** The command line: its options, its commands and its exit status. */
@NullMarked
package dev.pintail.cli;

import org.jspecify.annotations.NullMarked;
