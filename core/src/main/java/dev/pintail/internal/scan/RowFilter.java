package dev.pintail.internal.scan;

import static java.util.Objects.requireNonNull;

import dev.pintail.model.Column;
import dev.pintail.model.Filter;
import dev.pintail.model.Type;
import dev.pintail.model.file.ColumnStats;
import dev.pintail.model.value.Values;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Compiles a filter into a test of a row that is false only when it does not match. */
record RowFilter(List<Column> columns)
    implements Filter.Visitor<Predicate<List<@Nullable Object>>> {
  Predicate<List<@Nullable Object>> of(Filter filter) {
    if (filter instanceof Filter.And all) {
      return and(all.parts().stream().map(this::of).toList());
    }
    if (!(filter instanceof Filter.Or)) {
      return filter.accept(this);
    }
    List<Filter> parts = Alternatives.of(filter);
    return parts.size() <= Alternatives.FEW
        ? or(parts.stream().map(this::of).toList())
        : indexed(parts);
  }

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
  public Predicate<List<@Nullable Object>> in(String name, List<Object> given) {
    Column column = column(name);
    if (!ColumnStats.hasBounds(column.type())) {
      return row -> true;
    }
    SortedValues values = SortedValues.of(column.type(), given);
    int position = Column.indexOf(columns, column.id());
    return row -> {
      Object stored = row.get(position);
      return stored != null && values.contains(stored);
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

  /** Files each part under its values in the column that best tells the parts apart. */
  private Predicate<List<@Nullable Object>> indexed(List<Filter> parts) {
    List<Map<String, List<Object>>> pins = parts.stream().map(Alternatives::pins).toList();
    Map<String, Set<Object>> variety = new HashMap<>();
    for (Map<String, List<Object>> part : pins) {
      part.forEach(
          (name, values) ->
              variety.computeIfAbsent(name, unused -> new HashSet<>()).addAll(values));
    }
    Map<Column, Map<Object, List<Predicate<List<@Nullable Object>>>>> indexes = new HashMap<>();
    List<Predicate<List<@Nullable Object>>> tests = new ArrayList<>();
    for (int i = 0; i < parts.size(); i++) {
      Predicate<List<@Nullable Object>> test = of(parts.get(i));
      String best =
          pins.get(i).keySet().stream()
              .filter(name -> ColumnStats.hasBounds(column(name).type()))
              .max(Comparator.comparingInt(name -> requireNonNull(variety.get(name)).size()))
              .orElse(null);
      if (best == null) {
        tests.add(test);
        continue;
      }
      Type type = column(best).type();
      var index =
          indexes.computeIfAbsent(column(best), unused -> new TreeMap<>(SortedValues.order(type)));
      for (Object value : requireNonNull(pins.get(i).get(best))) {
        index.computeIfAbsent(Values.coerce(type, value), unused -> new ArrayList<>(1)).add(test);
      }
    }
    indexes.forEach(
        (column, index) -> {
          int position = Column.indexOf(columns, column.id());
          tests.add(
              row -> {
                Object stored = row.get(position);
                return stored != null && anyGives(index.getOrDefault(stored, List.of()), row, true);
              });
        });
    return or(tests);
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
