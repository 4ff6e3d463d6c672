package dev.pintail.catalog;

import dev.pintail.model.FormatVersion;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The running totals and bounds of whole tables. They have no history. */
public final class TableStatsStore {
  private TableStatsStore() {}

  /** Totals of all that was ever inserted. */
  public record Totals(long recordCount, long nextRowId, long fileBytes) {}

  /**
   * What is known about one leaf column over all rows. Null bounds mean that it has had no value
   * yet.
   */
  public record ColumnTotals(
      @Nullable Boolean containsNull,
      @Nullable Boolean containsNan,
      @Nullable String min,
      @Nullable String max,
      @Nullable String extra) {}

  /** The totals are missing until the table's first insert. */
  public record TableStats(@Nullable Totals totals, Map<Long, ColumnTotals> columns) {
    public static final TableStats NONE = new TableStats(null, Map.of());
  }

  public static Supplier<TableStats> read(CatalogSession session, long tableId) {
    Supplier<List<Totals>> totals =
        session.queryLater(
            "SELECT record_count, next_row_id, file_size_bytes FROM ducklake_table_stats WHERE"
                + " table_id = ?",
            row -> new Totals(row.number(1), row.number(2), row.number(3)),
            tableId);
    Supplier<List<Map.Entry<Long, ColumnTotals>>> columns =
        session.queryLater(
            "SELECT column_id, contains_null, contains_nan, min_value, max_value, extra_stats FROM"
                + " ducklake_table_column_stats WHERE table_id = ?",
            row ->
                Map.entry(
                    row.number(1),
                    new ColumnTotals(
                        row.optionalFlag(2),
                        row.optionalFlag(3),
                        row.optionalText(4),
                        row.optionalText(5),
                        row.optionalText(6))),
            tableId);
    return () -> {
      Map<Long, ColumnTotals> byId = new TreeMap<>();
      columns.get().forEach(column -> byId.put(column.getKey(), column.getValue()));
      return new TableStats(
          totals.get().stream().max(Comparator.comparingLong(Totals::nextRowId)).orElse(null),
          byId);
    };
  }

  /** How many rows were ever inserted, by table id. */
  public static Map<Long, Long> recordCounts(CatalogSession session) {
    Map<Long, Long> counts = new HashMap<>();
    session.query(
        "SELECT table_id, record_count FROM ducklake_table_stats",
        row -> counts.put(row.number(1), row.number(2)) == null);
    return counts;
  }

  /** Writes what differs. A column that is missing afterwards is unknown. */
  public static void write(
      Writes writes, long tableId, TableStats before, TableStats after, FormatVersion version) {
    Totals totals = after.totals;
    if (totals != null && before.totals == null) {
      writes.insert(
          CatalogTable.TABLE_STATS,
          tableId,
          totals.recordCount,
          totals.nextRowId,
          totals.fileBytes);
    } else if (totals != null && !totals.equals(before.totals)) {
      writes.execute(
          "UPDATE ducklake_table_stats SET record_count = ?, next_row_id = ?, file_size_bytes = ?"
              + " WHERE table_id = ?",
          totals.recordCount,
          totals.nextRowId,
          totals.fileBytes,
          tableId);
    }
    writes.executeIn(
        "DELETE FROM ducklake_table_column_stats WHERE table_id = ? AND column_id IN",
        before.columns.keySet().stream().filter(id -> !after.columns.containsKey(id)).toList(),
        tableId);
    String update =
        "UPDATE ducklake_table_column_stats SET contains_null = ?, contains_nan = ?, min_value = ?,"
            + " max_value = ?, extra_stats = ?"
            + (version.isAtLeast11() ? ", min_is_exact = NULL, max_is_exact = NULL" : "")
            + " WHERE table_id = ? AND column_id = ?";
    after.columns.forEach(
        (id, column) -> {
          ColumnTotals old = before.columns.get(id);
          if (old == null) {
            writes.insert(
                CatalogTable.TABLE_COLUMN_STATS,
                tableId,
                id,
                column.containsNull,
                column.containsNan,
                column.min,
                column.max,
                column.extra);
          } else if (!old.equals(column)) {
            writes.execute(
                update,
                column.containsNull,
                column.containsNan,
                column.min,
                column.max,
                column.extra,
                tableId,
                id);
            if (old.min == null && column.min != null) {
              forgetIfOlderFilesHaveValues(writes, tableId, id);
            }
          }
        });
  }

  /**
   * DuckDB also leaves null bounds when it has lost track of a column, and then the first bounds
   * after them do not cover the table. This runs before the commit's own files are inserted.
   */
  private static void forgetIfOlderFilesHaveValues(Writes writes, long tableId, long columnId) {
    writes.execute(
        """
        DELETE FROM ducklake_table_column_stats WHERE table_id = ? AND column_id = ? AND EXISTS (
          SELECT 1 FROM ducklake_file_column_stats s WHERE s.table_id = ? AND s.column_id = ?
          AND (s.min_value IS NOT NULL OR coalesce(s.value_count, 1) > 0 OR s.null_count = 0))
        """,
        tableId,
        columnId,
        tableId,
        columnId);
  }
}
