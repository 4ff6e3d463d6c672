package dev.pintail.testkit.history;

import static java.util.stream.Collectors.joining;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/**
 * A table at one moment. Its first column is always {@code k}, the row's key, which {@code columns}
 * leaves out.
 *
 * @param partitioning each key's transform, with {@code %s} for the column, by column id
 * @param sorting the same for the sort keys
 */
record Table(
    int id,
    String name,
    List<Column> columns,
    Map<Integer, String> partitioning,
    Map<Integer, String> sorting,
    SortedMap<Long, Row> rowsByKey) {

  Table named(String newName) {
    return new Table(id, newName, columns, partitioning, sorting, rowsByKey);
  }

  Table withColumns(List<Column> newColumns) {
    return new Table(id, name, newColumns, partitioning, sorting, rowsByKey);
  }

  Table partitionedBy(Map<Integer, String> keys) {
    return new Table(id, name, columns, keys, sorting, rowsByKey);
  }

  Table sortedBy(Map<Integer, String> keys) {
    return new Table(id, name, columns, partitioning, keys, rowsByKey);
  }

  Table editColumn(int target, UnaryOperator<Column> edit) {
    return withColumns(columns.stream().map(column -> column.edit(target, edit)).toList());
  }

  Table editRows(Consumer<SortedMap<Long, Row>> edit) {
    SortedMap<Long, Row> copy = new TreeMap<>(rowsByKey);
    edit.accept(copy);
    return new Table(id, name, columns, partitioning, sorting, copy);
  }

  String sql() {
    return "lake." + name;
  }

  Collection<Row> rows() {
    return rowsByKey.values();
  }

  List<ColumnPath> paths() {
    return columns.stream().flatMap(ColumnPath::allOf).toList();
  }

  /** A row, of any age, as the fields that this table's columns give it. */
  String text(Row row) {
    return "'k': "
        + row.key()
        + columns.stream().map(column -> ", " + column.text(row.cells())).collect(joining());
  }
}
