/** The procedures that need no more of an engine than a job runner. */
@NullMarked
package dev.pintail.internal.procedure;

import org.jspecify.annotations.NullMarked;
