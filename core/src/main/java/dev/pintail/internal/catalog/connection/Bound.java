package dev.pintail.internal.catalog.connection;

import org.jspecify.annotations.Nullable;

/** A parameter that is a bound of statistics. It is stored as unknown unless it is portable. */
public record Bound(@Nullable String text) {}
