package dev.pintail.scan;

import dev.pintail.internal.scan.Bounds;
import dev.pintail.model.Column;
import dev.pintail.model.Filter;
import dev.pintail.model.Type;
import dev.pintail.model.file.ColumnStats;
import dev.pintail.model.value.Values;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Tests a filter against the statistics of some rows, such as a row group. The answer is false only
 * when no row can match.
 *
 * @param stats gives null for a column of which nothing is known
 */
public record StatsFilter(
    List<Column> columns, Function<Column, @Nullable ColumnStats> stats, long rowCount)
    implements Filter.Visitor<Boolean> {
  @Override
  public Boolean compare(String name, Filter.Operator operator, Object value) {
    Column column = Column.named(columns, name).orElse(null);
    return column == null
        || bounds(column).mightMatch(column.type(), operator, Values.coerce(column.type(), value));
  }

  /** One pass, as sorting the values for a single search would take longer. */
  @Override
  public Boolean in(String name, List<Object> values) {
    Column column = Column.named(columns, name).orElse(null);
    if (column == null) {
      return true;
    }
    Bounds bounds = bounds(column);
    Type type = column.type();
    return values.stream()
        .anyMatch(
            value -> bounds.mightMatch(type, Filter.Operator.EQUAL, Values.coerce(type, value)));
  }

  @Override
  public Boolean nullTest(String name, boolean wantsNull) {
    Bounds bounds = Column.named(columns, name).map(this::bounds).orElse(Bounds.UNKNOWN);
    return wantsNull ? bounds.mightHoldNull() : bounds.mightHoldValue();
  }

  @Override
  public Boolean and(List<Boolean> parts) {
    return !parts.contains(false);
  }

  @Override
  public Boolean or(List<Boolean> parts) {
    return parts.contains(true);
  }

  private Bounds bounds(Column column) {
    return Bounds.of(stats.apply(column), column.type(), rowCount);
  }
}
