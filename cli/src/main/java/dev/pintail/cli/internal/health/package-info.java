/** The report of {@code pintail health}, as text and as a web page. */
@NullMarked
package dev.pintail.cli.internal.health;

import org.jspecify.annotations.NullMarked;
