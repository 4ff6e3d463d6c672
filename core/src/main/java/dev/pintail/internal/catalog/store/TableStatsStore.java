package dev.pintail.internal.catalog.store;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.pintail.internal.catalog.connection.CatalogSession;
import dev.pintail.internal.catalog.connection.CatalogTable;
import dev.pintail.internal.catalog.connection.Condition;
import dev.pintail.internal.catalog.connection.Writes;
import dev.pintail.model.FormatVersion;
import dev.pintail.model.TableId;
import dev.pintail.model.file.ColumnStats;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The running totals and bounds of whole tables. They have no history. */
public final class TableStatsStore {
  private static final int MAX_COLUMNS_PER_UPDATE = 100;
  private static final List<StoredField> FIELDS =
      List.of(
          new StoredField("contains_null", ColumnTotals::containsNull),
          new StoredField("contains_nan", ColumnTotals::containsNan),
          new StoredField("min_value", ColumnTotals::min),
          new StoredField("max_value", ColumnTotals::max),
          new StoredField("extra_stats", ColumnTotals::extra));

  /** Compares the statistics of a table's columns to their spelling by {@link #areStill}. */
  private static final String COLUMNS_ARE =
      """
      array_to_string(ARRAY(SELECT concat(chr(1), column_id, %s)
        FROM ducklake_table_column_stats WHERE table_id = ? ORDER BY column_id), '') = ?\
      """
          .formatted(
              FIELDS.stream()
                  .map(field -> "chr(1), chr(2) || " + field.name)
                  .collect(joining(", ")));

  private record StoredField(String name, Function<ColumnTotals, @Nullable Object> value) {}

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

  public static Supplier<TableStats> read(CatalogSession session, TableId tableId) {
    Supplier<List<Totals>> totals =
        session.queryLater(
            "SELECT record_count, next_row_id, file_size_bytes FROM ducklake_table_stats WHERE"
                + " table_id = ?",
            row -> new Totals(row.number(1), row.number(2), row.number(3)),
            tableId);
    Map<Long, ColumnTotals> byId = new TreeMap<>();
    Supplier<Map<Long, ColumnTotals>> columns =
        session.fillLater(
            byId,
            "SELECT column_id, contains_null, contains_nan, min_value, max_value, extra_stats FROM"
                + " ducklake_table_column_stats WHERE table_id = ?",
            row ->
                byId.put(
                    row.number(1),
                    new ColumnTotals(
                        row.optionalFlag(2),
                        row.optionalFlag(3),
                        row.optionalText(4),
                        row.optionalText(5),
                        row.optionalText(6))),
            tableId);
    return () ->
        new TableStats(
            totals.get().stream().max(Comparator.comparingLong(Totals::nextRowId)).orElse(null),
            columns.get());
  }

  /**
   * For PostgreSQL: a table has the statistics that a commit wrote. Expiry narrows them without a
   * snapshot.
   */
  public static Condition areStill(TableId tableId, TableStats stats) {
    StringBuilder text = new StringBuilder();
    stats.columns.forEach(
        (id, column) -> {
          text.append('\1').append(id);
          for (StoredField field : FIELDS) {
            Object value = field.value.apply(column);
            text.append('\1');
            if (value != null) {
              text.append('\2').append(value);
            }
          }
        });
    Totals totals = requireNonNull(stats.totals);
    return Condition.of(
        "EXISTS (SELECT FROM ducklake_table_stats WHERE table_id = ? AND record_count = ? AND"
            + " next_row_id = ? AND file_size_bytes = ?) AND "
            + COLUMNS_ARE,
        tableId,
        totals.recordCount,
        totals.nextRowId,
        totals.fileBytes,
        tableId,
        text.toString());
  }

  /** How many rows were ever inserted, by table id. */
  public static Map<TableId, Long> recordCounts(CatalogSession session) {
    Map<TableId, Long> counts = new HashMap<>();
    session.forEach(
        "SELECT table_id, record_count FROM ducklake_table_stats",
        row -> counts.put(row.tableId(1), row.number(2)));
    return counts;
  }

  /** Waits for a commit of DuckDB's that adds rows to the table, and makes later ones try again. */
  public static void lock(CatalogSession session, TableId tableId) {
    session.execute(
        "UPDATE ducklake_table_stats SET next_row_id = next_row_id WHERE table_id = ?", tableId);
  }

  /** The columns with a bound that is not a bound of any of the table's files. */
  public static List<Long> columnsWithLooseBounds(CatalogSession session, TableId tableId) {
    return session.query(
        """
        SELECT t.column_id FROM ducklake_table_column_stats t
        LEFT JOIN ducklake_file_column_stats f ON f.table_id = t.table_id AND f.column_id = t.column_id
        WHERE t.table_id = ? AND t.min_value IS NOT NULL GROUP BY t.column_id
        HAVING count(CASE WHEN f.min_value = t.min_value THEN 1 END) = 0
          OR count(CASE WHEN f.max_value = t.max_value THEN 1 END) = 0
        """,
        row -> row.number(1),
        tableId);
  }

  /** What the table's files of all snapshots say of a column's bounds. */
  public static List<ColumnStats> boundsOfFiles(
      CatalogSession session, TableId tableId, long columnId) {
    return session.query(
        """
        SELECT DISTINCT s.value_count, s.min_value, s.max_value FROM ducklake_data_file f
        LEFT JOIN ducklake_file_column_stats s ON s.table_id = f.table_id AND s.data_file_id = f.data_file_id AND s.column_id = ?
        WHERE f.table_id = ?
        """,
        row ->
            new ColumnStats(
                null,
                row.optionalNumber(1),
                0L,
                row.optionalText(2),
                row.optionalText(3),
                false,
                null),
        columnId,
        tableId);
  }

  /** Writes what differs. A column that is missing afterwards is unknown. */
  public static void write(
      Writes writes, TableId tableId, TableStats before, TableStats after, FormatVersion version) {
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
    List<Long> forgotten = new ArrayList<>(before.columns.keySet());
    forgotten.removeIf(after.columns::containsKey);
    writes.executeIn(
        "DELETE FROM ducklake_table_column_stats WHERE table_id = ? AND column_id IN",
        forgotten,
        tableId);
    List<Long> changed = new ArrayList<>();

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
            changed.add(id);
          }
        });
    for (int start = 0; start < changed.size(); start += MAX_COLUMNS_PER_UPDATE) {
      int end = Math.min(changed.size(), start + MAX_COLUMNS_PER_UPDATE);
      update(writes, tableId, changed.subList(start, end), before, after, version);
    }
    for (long id : changed) {
      if (requireNonNull(before.columns.get(id)).min == null
          && requireNonNull(after.columns.get(id)).min != null) {
        forgetIfOlderFilesHaveValues(writes, tableId, id);
      }
    }
  }

  /** One statement for several columns, as DuckDB takes a millisecond to plan each. */
  private static void update(
      Writes writes,
      TableId tableId,
      List<Long> ids,
      TableStats before,
      TableStats after,
      FormatVersion version) {
    StringJoiner assignments = new StringJoiner(", ");
    List<@Nullable Object> values = new ArrayList<>();
    for (StoredField field : FIELDS) {
      StringBuilder cases = new StringBuilder();
      for (long id : ids) {
        Object value = field.value.apply(requireNonNull(after.columns.get(id)));
        if (!Objects.equals(value, field.value.apply(requireNonNull(before.columns.get(id))))) {
          cases.append(" WHEN ").append(id).append(" THEN ?");
          values.add(value);
        }
      }
      if (!cases.isEmpty()) {
        assignments.add(field.name + " = CASE column_id" + cases + " ELSE " + field.name + " END");
      }
    }
    if (version.isAtLeast11()) {
      assignments.add("min_is_exact = NULL, max_is_exact = NULL");
    }
    values.add(tableId);
    writes.executeIn(
        "UPDATE ducklake_table_column_stats SET "
            + assignments
            + " WHERE table_id = ? AND column_id IN",
        ids,
        values.toArray());
  }

  /**
   * DuckDB also leaves null bounds when it has lost track of a column, and then the first bounds
   * after them do not cover the table. This runs before the commit's own files are inserted.
   */
  private static void forgetIfOlderFilesHaveValues(Writes writes, TableId tableId, long columnId) {
    writes.execute(
        """
        DELETE FROM ducklake_table_column_stats WHERE table_id = ? AND column_id = ? AND EXISTS (
          SELECT 1 FROM ducklake_data_file f
          LEFT JOIN ducklake_file_column_stats s ON s.table_id = f.table_id AND s.data_file_id = f.data_file_id AND s.column_id = ?
          WHERE f.table_id = ? AND (s.min_value IS NOT NULL OR coalesce(s.value_count, 1) > 0 OR s.null_count = 0))
        """,
        tableId,
        columnId,
        columnId,
        tableId);
  }
}
