package dev.pintail.internal.catalog;

import static java.util.stream.Collectors.joining;

import dev.pintail.internal.catalog.connection.Writes;
import dev.pintail.model.ChangeKind;
import dev.pintail.model.ChangeSummary;
import dev.pintail.model.FormatVersion;
import dev.pintail.model.Names;
import dev.pintail.model.OptionKey;
import dev.pintail.model.TableId;
import dev.pintail.model.Type;
import dev.pintail.model.TypeKind;
import dev.pintail.model.file.InlinedTable;
import java.util.EnumSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The PostgreSQL statement that makes a whole commit out of a few inlined rows. It does nothing,
 * and gives no row, unless the lake is as the writer presumes.
 */
final class AppendStatement {
  /** Each takes four parameters. */
  private static final int MAX_LEAVES = 1000;

  /** How PostgreSQL can compare the bounds of a type, when they are spelled in the usual way. */
  private enum Order {
    NUMBER("-?[0-9]*[.]?[0-9]+(e[+-][0-9]{1,3})?", "CAST(%s AS NUMERIC)"),
    BOOLEAN("(true|false|0|1)", "CAST(%s AS BOOLEAN)"),
    MOMENT("[0-9]{4}-[0-9]{2}-[0-9]{2}( [0-9:.]+([+]00)?)?", "%s COLLATE \"C\""),
    TIME("[0-9]{2}:[0-9:.]+", "%s COLLATE \"C\""),
    UUID("[0-9a-f-]{36}", "%s COLLATE \"C\""),
    TEXT(null, "convert_to(%s, 'UTF8')");

    private final @Nullable String spelling;
    private final String key;

    Order(@Nullable String spelling, String key) {
      this.spelling = spelling;
      this.key = key;
    }

    static @Nullable Order of(TypeKind kind) {
      return switch (kind) {
        case DECIMAL, FLOAT32, FLOAT64 -> NUMBER;
        case BOOLEAN -> BOOLEAN;
        case DATE, TIMESTAMP, TIMESTAMP_S, TIMESTAMP_MS, TIMESTAMP_NS, TIMESTAMPTZ -> MOMENT;
        case TIME -> TIME;
        case UUID -> UUID;
        case VARCHAR, JSON, BLOB -> TEXT;
        default -> kind.isInteger() ? NUMBER : null;
      };
    }

    /** Whether the new bounds reach below and above the stored ones; NULL if that is in doubt. */
    String comparison() {
      String reach =
          "ARRAY[%s < %s, %s > %s]"
              .formatted(key("n.low"), key("s.min_value"), key("n.high"), key("s.max_value"));
      String comparable =
          spelling == null
              ? "s.min_value IS NOT NULL AND s.max_value IS NOT NULL"
              : "s.min_value || '|' || s.max_value || '|' || n.low || '|' || n.high || '|' ~ '^(?:%s[|]){4}$'"
                  .formatted(spelling.replace("(", "(?:"));
      return "WHEN '%s' THEN CASE WHEN %s THEN %s END".formatted(name(), comparable, reach);
    }

    private String key(String text) {
      return key.replace("%s", text);
    }
  }

  /** The updates join {@code claimed}, so they follow the key that keeps us apart from DuckDB. */
  private static final String TEMPLATE =
      """
      WITH widening AS (
        SELECT s.ctid AS place, n.*, CASE n.kind {comparisons} END AS reach
        FROM ducklake_table_column_stats s
        JOIN (VALUES {ranges}) n(column_id, kind, has_null, has_nan, low, high) ON n.column_id = s.column_id
        WHERE s.table_id = {table}),
      receipt AS (
        UPDATE pintail_receipt SET turn = ?, snapshot_id = head.snapshot_id + 1
        FROM (SELECT * FROM ducklake_snapshot ORDER BY snapshot_id DESC LIMIT 1) head
        WHERE writer = ? AND turn < ? AND schema_version = ?
          AND EXISTS (SELECT FROM ducklake_snapshot base WHERE base.snapshot_id = ? AND base.snapshot_time = ?)
          AND (SELECT string_agg(concat_ws(':', scope, scope_id, "key", value), chr(1)) FROM ducklake_metadata) = ?
          AND (SELECT count(*) FROM ducklake_table_stats WHERE table_id = {table}) = 1
          AND NOT EXISTS (SELECT FROM widening WHERE low IS NOT NULL AND reach IS NULL)
        RETURNING head.*, TIMESTAMPTZ 'epoch' + CAST(? AS BIGINT) * INTERVAL '1 microsecond'
          + (clock_timestamp() - now()) AS moment),
      claimed AS (
        INSERT INTO ducklake_snapshot
        SELECT snapshot_id + 1, least(greatest(moment, snapshot_time + '1 microsecond'), moment + '1 second'),
          schema_version, next_catalog_id, next_file_id + 1
        FROM receipt RETURNING *),
      changes AS (
        INSERT INTO ducklake_snapshot_changes SELECT snapshot_id, '{changes}', ?, ?, ? FROM claimed),
      totals AS (
        UPDATE ducklake_table_stats SET record_count = record_count + {count}, next_row_id = next_row_id + {count}
        FROM claimed WHERE table_id = {table} RETURNING next_row_id - {count} AS first_id, claimed.snapshot_id),
      bounds AS (
        UPDATE ducklake_table_column_stats s
        SET contains_null = contains_null OR has_null, contains_nan = contains_nan OR has_nan,
          min_value = CASE WHEN reach[1] THEN low ELSE min_value END,
          max_value = CASE WHEN reach[2] THEN high ELSE max_value END {exactness}
        FROM claimed, widening WHERE s.table_id = {table} AND s.ctid = place
          AND (reach[1] OR reach[2] OR (has_null AND contains_null IS NOT TRUE) OR (has_nan AND contains_nan IS NOT TRUE))),
      added AS (
        INSERT INTO {inlined} SELECT first_id + place, totals.snapshot_id, NULL, {columns}
        FROM totals, (SELECT * FROM {inlined} WHERE false UNION ALL {rows}) r(place, unused1, unused2, {columns}))
      SELECT snapshot_id, CAST(extract(epoch FROM snapshot_time - 'epoch') * 1000000 AS BIGINT), schema_version,
        next_catalog_id, next_file_id FROM claimed
      """;

  private AppendStatement() {}

  /** Empty if PostgreSQL cannot order the bounds of some column. */
  static Optional<String> sql(
      TableId tableId,
      InlinedTable inlined,
      SortedMap<Long, Type> leaves,
      int rowCount,
      FormatVersion version) {
    if (leaves.size() > MAX_LEAVES) {
      return Optional.empty();
    }
    Set<Order> orders = EnumSet.noneOf(Order.class);
    StringJoiner ranges = new StringJoiner(", ");
    for (Map.Entry<Long, Type> leaf : leaves.entrySet()) {
      Order order = Order.of(leaf.getValue().kind());
      if (order == null) {
        return Optional.empty();
      }
      orders.add(order);
      ranges.add(
          "(%s, '%s', CAST(? AS BOOLEAN), CAST(? AS BOOLEAN), CAST(? AS TEXT), CAST(? AS TEXT))"
              .formatted(leaf.getKey(), order));
    }
    int width = inlined.columns().size();
    // The empty first branch of the union gives the values the types of the table's columns.
    StringJoiner rows = new StringJoiner(" UNION ALL ");
    for (int row = 0; row < rowCount; row++) {
      rows.add("SELECT " + row + ", NULL, NULL, " + Writes.placeholders(width));
    }
    return Optional.of(
        TEMPLATE
            .replace("{comparisons}", orders.stream().map(Order::comparison).collect(joining(" ")))
            .replace("{ranges}", ranges.toString())
            .replace("{table}", tableId.toString())
            .replace(
                "{changes}",
                new ChangeSummary.Builder()
                    .add(ChangeKind.INLINED_INSERT, tableId)
                    .build()
                    .format())
            .replace("{count}", Integer.toString(rowCount))
            .replace(
                "{exactness}",
                version.isAtLeast11() ? ", min_is_exact = NULL, max_is_exact = NULL" : "")
            .replace(
                "{columns}",
                IntStream.range(0, width).mapToObj(i -> "c" + i).collect(joining(", ")))
            .replace("{rows}", rows.toString())
            .replace("{inlined}", Names.quote(inlined.name())));
  }

  /** The options as the statement spells them, in the order in which they were read. */
  static String fingerprint(Map<OptionKey, String> options) {
    StringJoiner text = new StringJoiner("\1");
    options.forEach(
        (option, value) -> {
          String scope =
              option.scope() == null ? "" : option.scopeKind() + ":" + option.scope() + ":";
          text.add(scope + option.key() + ":" + value);
        });
    return text.toString();
  }
}
