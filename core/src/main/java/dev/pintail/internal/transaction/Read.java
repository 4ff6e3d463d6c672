package dev.pintail.internal.transaction;

import dev.pintail.model.Filter;
import dev.pintail.model.Table;

/** The rows of a table that match a filter, which names the columns as they then were. */
public record Read(Table table, Filter filter) {}
