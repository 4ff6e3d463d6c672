package dev.pintail.testkit.history;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The way from a table's column down to one of its fields, or to itself. */
record ColumnPath(List<Column> steps) {
  static Stream<ColumnPath> allOf(Column column) {
    return new ColumnPath(List.of(column)).withDescendants();
  }

  private Stream<ColumnPath> withDescendants() {
    return Stream.concat(
        Stream.of(this),
        last().fields().stream()
            .map(field -> new ColumnPath(Stream.concat(steps.stream(), Stream.of(field)).toList()))
            .flatMap(ColumnPath::withDescendants));
  }

  Column root() {
    return steps.get(0);
  }

  Column last() {
    return steps.get(steps.size() - 1);
  }

  /** The struct that holds the field, or null for a table's own column. */
  @Nullable Column parent() {
    return steps.size() == 1 ? null : steps.get(steps.size() - 2);
  }

  String sql() {
    return steps.stream().map(Column::name).collect(joining("."));
  }

  @Nullable Long valueIn(Row row) {
    return steps.stream().anyMatch(step -> step.valueIn(row.cells()) == null)
        ? null
        : last().valueIn(row.cells());
  }
}
