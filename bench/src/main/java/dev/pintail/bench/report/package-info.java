/** Figures, their targets, and the forms in which they are shown. */
@NullMarked
package dev.pintail.bench.report;

import org.jspecify.annotations.NullMarked;
