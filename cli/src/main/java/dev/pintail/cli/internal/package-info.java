/** The command line: its options, its commands and its exit status. */
@NullMarked
package dev.pintail.cli.internal;

import org.jspecify.annotations.NullMarked;
