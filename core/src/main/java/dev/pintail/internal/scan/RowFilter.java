package dev.pintail.internal.scan;

import dev.pintail.model.Column;
import dev.pintail.model.Filter;
import dev.pintail.model.Table;
import dev.pintail.model.Type;
import dev.pintail.model.file.ColumnStats;
import dev.pintail.model.file.InlinedRow;
import dev.pintail.model.value.Values;
import java.util.List;
import java.util.function.IntPredicate;

/**
 * Compiles a filter into a test of an inlined row's index that is false only when the row does not
 * match.
 */
public record RowFilter(Table table, List<InlinedRow> rows)
    implements Filter.Visitor<IntPredicate> {
  @Override
  public IntPredicate compare(String name, Filter.Operator operator, Object given) {
    Column column = table.column(name);
    Type type = column.type();
    if (!ColumnStats.hasBounds(type)) {
      return row -> true;
    }
    Object value = Values.coerce(type, given);
    int position = Column.indexOf(table.columns(), column.id());
    return row -> {
      Object stored = rows.get(row).values().get(position);
      return stored != null && Bounds.holds(operator, Values.compare(type, stored, value));
    };
  }

  @Override
  public IntPredicate nullTest(String name, boolean wantsNull) {
    int position = Column.indexOf(table.columns(), table.column(name).id());
    return row -> (rows.get(row).values().get(position) == null) == wantsNull;
  }

  @Override
  public IntPredicate and(List<IntPredicate> parts) {
    return row -> !anyGives(parts, row, false);
  }

  @Override
  public IntPredicate or(List<IntPredicate> parts) {
    return row -> anyGives(parts, row, true);
  }

  private static boolean anyGives(List<IntPredicate> parts, int row, boolean answer) {
    for (IntPredicate part : parts) {
      if (part.test(row) == answer) {
        return true;
      }
    }
    return false;
  }
}
