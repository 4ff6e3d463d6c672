/** What {@code CALL lake.system.…} runs. */
@NullMarked
package dev.pintail.spark.internal.procedure;

import org.jspecify.annotations.NullMarked;
