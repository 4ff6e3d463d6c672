package dev.pintail.internal.scan;

import dev.pintail.model.Column;
import dev.pintail.model.Filter;
import dev.pintail.model.Type;
import dev.pintail.model.file.ColumnStats;
import dev.pintail.model.value.Values;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Compiles a filter into a test of a row that is false only when it does not match. */
record RowFilter(List<Column> columns)
    implements Filter.Visitor<Predicate<List<@Nullable Object>>> {
  @Override
  public Predicate<List<@Nullable Object>> compare(
      String name, Filter.Operator operator, Object given) {
    Column column = column(name);
    Type type = column.type();
    if (!ColumnStats.hasBounds(type)) {
      return row -> true;
    }
    Object value = Values.coerce(type, given);
    int position = Column.indexOf(columns, column.id());
    return row -> {
      Object stored = row.get(position);
      return stored != null && Bounds.holds(operator, Values.compare(type, stored, value));
    };
  }

  @Override
  public Predicate<List<@Nullable Object>> nullTest(String name, boolean wantsNull) {
    int position = Column.indexOf(columns, column(name).id());
    return row -> (row.get(position) == null) == wantsNull;
  }

  @Override
  public Predicate<List<@Nullable Object>> and(List<Predicate<List<@Nullable Object>>> parts) {
    return row -> !anyGives(parts, row, false);
  }

  @Override
  public Predicate<List<@Nullable Object>> or(List<Predicate<List<@Nullable Object>>> parts) {
    return row -> anyGives(parts, row, true);
  }

  private Column column(String name) {
    return Column.named(columns, name).orElseThrow();
  }

  private static boolean anyGives(
      List<Predicate<List<@Nullable Object>>> parts, List<@Nullable Object> row, boolean answer) {
    for (Predicate<List<@Nullable Object>> part : parts) {
      if (part.test(row) == answer) {
        return true;
      }
    }
    return false;
  }
}
