/** The rules for single values: their classes, order, text and conversions. */
@NullMarked
package dev.pintail.model.value;

import org.jspecify.annotations.NullMarked;
