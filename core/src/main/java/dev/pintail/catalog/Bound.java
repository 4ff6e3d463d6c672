package dev.pintail.catalog;

import org.jspecify.annotations.Nullable;

/** A parameter that is a bound of statistics. It is stored as unknown unless it is portable. */
record Bound(@Nullable String text) {}
