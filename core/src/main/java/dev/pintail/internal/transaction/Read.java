package dev.pintail.internal.transaction;

import dev.pintail.model.Filter;
import dev.pintail.model.Table;

/**
 * The rows of a table that match a filter, which names the columns as they then were.
 *
 * @param seenUpTo a snapshot after the transaction's own, if the reader saw that one
 */
public record Read(Table table, Filter filter, long seenUpTo) {
  public Read(Table table, Filter filter) {
    this(table, filter, 0);
  }
}
