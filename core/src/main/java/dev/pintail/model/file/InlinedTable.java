package dev.pintail.model.file;

import dev.pintail.model.Column;
import java.util.Collections;
import java.util.List;

/**
 * A table in the catalog that holds a lake table's inlined rows of one schema version.
 *
 * @param definedAt the snapshot whose columns it has
 * @param heapBytes what the values of its rows take in memory, which is not where all of them are
 */
public record InlinedTable(
    String name, long definedAt, List<Column> columns, List<InlinedRow> rows, long heapBytes) {
  public InlinedTable(String name, long definedAt, List<Column> columns, List<InlinedRow> rows) {
    this(name, definedAt, columns, rows, 0);
  }

  public InlinedTable withRows(List<InlinedRow> newRows) {
    return new InlinedTable(
        name, definedAt, columns, Collections.unmodifiableList(newRows), heapBytes);
  }
}
