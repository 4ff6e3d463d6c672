package dev.pintail.internal.commit;

import static java.util.Objects.requireNonNull;

import dev.pintail.internal.catalog.store.TableStatsStore.ColumnTotals;
import dev.pintail.internal.catalog.store.TableStatsStore.TableStats;
import dev.pintail.internal.transaction.NewFile;
import dev.pintail.model.Column;
import dev.pintail.model.Table;
import dev.pintail.model.Type;
import dev.pintail.model.TypeKind;
import dev.pintail.model.file.ColumnStats;
import dev.pintail.model.file.InlinedRow;
import dev.pintail.model.file.InlinedTable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Works out a table's column statistics after a commit. */
final class ColumnTotalsUpdate {
  private final List<Column> columns;
  private final Map<Long, ColumnTotals> stored;
  private final Map<Long, ColumnRange> ranges = new LinkedHashMap<>();

  private ColumnTotalsUpdate(List<Column> columns, Map<Long, ColumnTotals> stored) {
    this.columns = columns;
    this.stored = stored;
  }

  /** {@code storedColumns} are the columns that the stored statistics were written for. */
  ColumnTotalsUpdate(Table table, List<Column> storedColumns, TableStats stats) {
    this(table.columns(), stats.columns());

    Map<Long, Type> storedTypes = Column.leafTypes(storedColumns);
    Column.leafTypes(table.columns())
        .forEach(
            (id, type) -> {
              ColumnTotals totals = stored.get(id);
              if (totals != null) {
                ranges.put(
                    id, ColumnRange.stored(totals, storedTypes.getOrDefault(id, type), type));
              } else if (stats.totals() == null) {
                ranges.put(id, new ColumnRange(type));
              }
              // Otherwise older rows are not accounted for, and the column stays unknown.
            });
  }

  /** The range of each leaf of an inlined table, in the types that it has there. */
  static Map<Long, ColumnRange> rangesOf(InlinedTable inlined) {
    ColumnTotalsUpdate update = new ColumnTotalsUpdate(inlined.columns(), Map.of());
    Column.leafTypes(inlined.columns())
        .forEach((id, type) -> update.ranges.put(id, new ColumnRange(type)));
    inlined.rows().forEach(update::addRow);
    return update.ranges;
  }

  /**
   * DuckDB also leaves null bounds when it has lost track of a column, and then the first bounds
   * after them do not cover older rows. {@code TableStatsStore} looks at the older files.
   */
  void forgetFirstBoundsThatMiss(Supplier<List<InlinedTable>> older) {
    List<Long> first = new ArrayList<>();
    stored.forEach(
        (id, totals) -> {
          ColumnRange range = ranges.get(id);
          if (totals.min() == null && range != null && range.hasBounds()) {
            first.add(id);
          }
        });
    if (first.isEmpty()) {
      return;
    }
    for (InlinedTable inlined : older.get()) {
      Map<Long, ColumnRange> olderRanges = rangesOf(inlined);
      for (long id : inlined.rows().isEmpty() ? List.<Long>of() : first) {
        ColumnRange olderRange = olderRanges.get(id);
        if (olderRange == null || olderRange.mayHaveValues()) {
          requireNonNull(ranges.get(id)).forget();
        }
      }
    }
  }

  void addFile(NewFile file) {
    for (Column column : Column.flatten(columns).toList()) {
      ColumnRange range = ranges.get(column.id());
      if (range != null && file.columnIds().contains(column.id())) {
        range.addFile(file.written().stats().getOrDefault(column.id(), ColumnStats.UNKNOWN));
      } else if (range != null) {
        range.addValue(column.initialValue());
        if (Column.indexOf(columns, column.id()) < 0) {
          range.addValue(null);
        }
      }
    }
  }

  void addRow(InlinedRow row) {
    for (int i = 0; i < columns.size(); i++) {
      addValue(columns.get(i), row.values().get(i));
    }
  }

  Map<Long, ColumnTotals> result() {
    Map<Long, ColumnTotals> result = new TreeMap<>(stored);
    ranges.forEach((id, range) -> result.compute(id, (key, old) -> range.totals()));
    return result;
  }

  private void addValue(Column column, @Nullable Object value) {
    List<Column> children = column.children();
    if (children.isEmpty()) {
      Optional.ofNullable(ranges.get(column.id())).ifPresent(range -> range.addValue(value));
    } else if (value == null) {
      children.forEach(child -> addValue(child, null));
    } else if (value instanceof List<?> elements) {
      elements.forEach(element -> addValue(children.get(0), element));
    } else if (column.type().kind() == TypeKind.MAP) {
      for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
        addValue(children.get(0), entry.getKey());
        addValue(children.get(1), entry.getValue());
      }
    } else {
      children.forEach(child -> addValue(child, ((Map<?, ?>) value).get(child.name())));
    }
  }
}
