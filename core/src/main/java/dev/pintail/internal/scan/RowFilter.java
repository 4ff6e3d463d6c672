package dev.pintail.internal.scan;

import dev.pintail.model.Column;
import dev.pintail.model.Filter;
import dev.pintail.model.Table;
import dev.pintail.model.Type;
import dev.pintail.model.file.ColumnStats;
import dev.pintail.model.file.InlinedRow;
import dev.pintail.model.value.Values;
import java.util.List;
import java.util.function.Predicate;

/** Compiles a filter into a test of an inlined row that is false only when it does not match. */
record RowFilter(Table table) implements Filter.Visitor<Predicate<InlinedRow>> {
  @Override
  public Predicate<InlinedRow> compare(String name, Filter.Operator operator, Object given) {
    Column column = table.column(name);
    Type type = column.type();
    if (!ColumnStats.hasBounds(type)) {
      return row -> true;
    }
    Object value = Values.coerce(type, given);
    int position = Column.indexOf(table.columns(), column.id());
    return row -> {
      Object stored = row.values().get(position);
      return stored != null && Bounds.holds(operator, Values.compare(type, stored, value));
    };
  }

  @Override
  public Predicate<InlinedRow> nullTest(String name, boolean wantsNull) {
    int position = Column.indexOf(table.columns(), table.column(name).id());
    return row -> (row.values().get(position) == null) == wantsNull;
  }

  @Override
  public Predicate<InlinedRow> and(List<Predicate<InlinedRow>> parts) {
    return row -> !anyGives(parts, row, false);
  }

  @Override
  public Predicate<InlinedRow> or(List<Predicate<InlinedRow>> parts) {
    return row -> anyGives(parts, row, true);
  }

  private static boolean anyGives(
      List<Predicate<InlinedRow>> parts, InlinedRow row, boolean answer) {
    for (Predicate<InlinedRow> part : parts) {
      if (part.test(row) == answer) {
        return true;
      }
    }
    return false;
  }
}
