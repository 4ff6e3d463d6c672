package dev.pintail.transaction;

import dev.pintail.catalog.TableStatsStore.ColumnTotals;
import dev.pintail.catalog.TableStatsStore.TableStats;
import dev.pintail.model.Column;
import dev.pintail.model.ColumnStats;
import dev.pintail.model.InlinedRow;
import dev.pintail.model.Table;
import dev.pintail.model.Type;
import dev.pintail.model.TypeKind;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Works out a table's column statistics after a commit. */
final class ColumnTotalsUpdate {
  private final Table table;
  private final Map<Long, ColumnTotals> stored;
  private final Map<Long, ColumnRange> ranges = new LinkedHashMap<>();

  private ColumnTotalsUpdate(Table table, Map<Long, ColumnTotals> stored) {
    this.table = table;
    this.stored = stored;
  }

  /** {@code storedColumns} are the columns that the stored statistics were written for. */
  ColumnTotalsUpdate(Table table, List<Column> storedColumns, TableStats stats) {
    this(table, stats.columns());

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

  /**
   * The ranges of some rows alone, in the order of the leaves. Those that are unknown are left out.
   */
  static List<ColumnTotals> ofRows(
      Table table, SortedMap<Long, Type> leaves, List<InlinedRow> rows) {
    ColumnTotalsUpdate update = new ColumnTotalsUpdate(table, Map.of());
    leaves.forEach((id, type) -> update.ranges.put(id, new ColumnRange(type)));
    rows.forEach(update::addRow);
    List<ColumnTotals> totals = new ArrayList<>();
    update.ranges.values().forEach(range -> range.totals().ifPresent(totals::add));
    return totals;
  }

  void addFile(NewFile file) {
    Column.flatten(table.columns())
        .forEach(
            column -> {
              ColumnRange range = ranges.get(column.id());
              if (range != null && file.columnIds().contains(column.id())) {
                range.addFile(
                    file.written().stats().getOrDefault(column.id(), ColumnStats.UNKNOWN));
              } else if (range != null) {
                range.addValue(column.initialValue());
                if (Column.indexOf(table.columns(), column.id()) < 0) {
                  range.addValue(null);
                }
              }
            });
  }

  void addRow(InlinedRow row) {
    for (int i = 0; i < table.columns().size(); i++) {
      addValue(table.columns().get(i), row.values().get(i));
    }
  }

  Map<Long, ColumnTotals> result() {
    Map<Long, ColumnTotals> result = new TreeMap<>(stored);
    ranges.forEach((id, range) -> result.compute(id, (key, old) -> range.totals().orElse(null)));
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
      ((Map<?, ?>) value)
          .forEach(
              (key, item) -> {
                addValue(children.get(0), key);
                addValue(children.get(1), item);
              });
    } else {
      children.forEach(child -> addValue(child, ((Map<?, ?>) value).get(child.name())));
    }
  }
}
