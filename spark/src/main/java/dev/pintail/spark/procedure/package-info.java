/** What {@code CALL lake.system.…} runs. */
@NullMarked
package dev.pintail.spark.procedure;

import org.jspecify.annotations.NullMarked;
