/** What is measured, at what size, and against which targets. */
@NullMarked
package dev.pintail.bench.workload;

import org.jspecify.annotations.NullMarked;
