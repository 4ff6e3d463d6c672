package dev.pintail.internal.catalog.store;

import dev.pintail.internal.catalog.connection.CatalogSession;
import dev.pintail.internal.catalog.connection.Row;
import dev.pintail.internal.value.DeferredValues;
import dev.pintail.model.CatalogKind;
import dev.pintail.model.Column;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.FormatVersion;
import dev.pintail.model.Names;
import dev.pintail.model.Type;
import dev.pintail.model.TypeKind;
import dev.pintail.model.file.InlinedRow;
import dev.pintail.model.file.InlinedTable;
import dev.pintail.model.value.ValueSizes;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Brings the rows of one inlined table up to date, in bounded memory however large they are. */
final class InlinedRowReader {
  /** Further rows wait in a temporary file. */
  private static final long MAX_HEAP_BYTES = Runtime.getRuntime().maxMemory() / 16;

  /** So few rows are fetched without asking for their size. */
  private static final int FEW_ROWS = 32;

  private static final long BYTES_PER_FETCH = Math.min(64 << 20, MAX_HEAP_BYTES);
  private static final Set<TypeKind> OF_ANY_LENGTH =
      Set.of(TypeKind.VARCHAR, TypeKind.JSON, TypeKind.BLOB, TypeKind.VARIANT);

  private final CatalogSession session;
  private final InlinedTable table;
  private final long snapshot;
  private final String rowId;
  private final String begin;
  private final String changedRows;
  private final List<InlinedRow> added = new ArrayList<>();
  private final Map<InlinedRow.Key, Long> ends = new HashMap<>();
  private long heapBytes;
  private @Nullable Spool spill;

  /** The table has its rows as of the snapshot. */
  InlinedRowReader(
      CatalogSession session, FormatVersion version, InlinedTable table, long snapshot) {
    this.session = session;
    this.table = table;
    this.snapshot = snapshot;
    this.heapBytes = table.heapBytes();
    List<String> system = version.inlinedSystemColumns();
    this.rowId = system.get(0);
    this.begin = system.get(1);
    this.changedRows =
        "FROM %s WHERE (%s > ? OR %s > ?)"
            .formatted(Names.quote(table.name()), begin, system.get(2));
  }

  InlinedTable read() {
    String query = "SELECT " + session.dialect().selectInlined(table.columns()) + " " + changedRows;
    // The other drivers hold thousands of rows in memory at once.
    if (session.dialect().kind() == CatalogKind.SQLITE) {
      session.forEach(query, row -> take(decode(row)), snapshot, snapshot);
    } else {
      List<InlinedRow> few =
          session.query(query + " LIMIT " + FEW_ROWS, this::decode, snapshot, snapshot);
      if (few.size() < FEW_ROWS) {
        few.forEach(this::take);
      } else {
        few.clear();
        readInBatches(query);
      }
    }
    List<InlinedRow> rows = new ArrayList<>(table.rows().size() + added.size());
    rows.addAll(table.rows());
    if (!ends.isEmpty()) {
      rows.replaceAll(
          row -> {
            Long end = ends.get(row.key());
            return end == null ? row : row.endedAt(end);
          });
    }
    // PostgreSQL moves a row when it is updated.
    added.sort(Comparator.comparingLong(InlinedRow::begin).thenComparingLong(InlinedRow::rowId));
    rows.addAll(added);
    List<InlinedRow> all = Collections.unmodifiableList(rows);
    return new InlinedTable(table.name(), table.definedAt(), table.columns(), all, heapBytes);
  }

  private void readInBatches(String query) {
    String between =
        " AND %1$s BETWEEN ? AND ? AND (%1$s > ? OR %2$s > ?) AND (%1$s < ? OR %2$s <= ?)"
            .formatted(begin, rowId);
    InlinedRow.Key after = new InlinedRow.Key(Long.MIN_VALUE, Long.MIN_VALUE);
    List<InlinedRow.Key> lasts = lastRowsOfBatches();
    lasts.add(new InlinedRow.Key(Long.MAX_VALUE, Long.MAX_VALUE));
    for (InlinedRow.Key last : lasts) {
      session.forEach(
          query + between,
          row -> take(decode(row)),
          snapshot,
          snapshot,
          after.begin(),
          last.begin(),
          after.begin(),
          after.rowId(),
          last.begin(),
          last.rowId());
      after = last;
    }
  }

  private List<InlinedRow.Key> lastRowsOfBatches() {
    String length =
        session.dialect().kind() == CatalogKind.POSTGRES
            ? "octet_length(c%s)"
            : "strlen(CAST(c%s AS VARCHAR))";
    StringJoiner names = new StringJoiner(", ").add("r, b, e");
    StringJoiner bytes =
        new StringJoiner(" + ")
            .add("CAST(%s AS BIGINT)".formatted(32 * (table.columns().size() + 3)));
    for (int i = 0; i < table.columns().size(); i++) {
      names.add("c" + i);
      Type type = table.columns().get(i).type();
      if (type.isNested() || OF_ANY_LENGTH.contains(type.kind())) {
        bytes.add("coalesce(" + length.formatted(i) + ", 0)");
      }
    }
    return session.query(
        """
        SELECT r, b FROM (
          SELECT r, b, bytes, sum(bytes) OVER (ORDER BY b, r ROWS UNBOUNDED PRECEDING) AS so_far
          FROM (SELECT r, b, %s AS bytes FROM (SELECT * %s) t(%s)) sizes) sums
        WHERE so_far %% %s < bytes ORDER BY b, r
        """
            .formatted(bytes, changedRows, names, BYTES_PER_FETCH),
        row -> new InlinedRow.Key(row.number(1), row.number(2)),
        snapshot,
        snapshot);
  }

  private InlinedRow decode(Row row) throws SQLException {
    List<Column> columns = table.columns();
    if (row.results().getMetaData().getColumnCount() != columns.size() + 3) {
      throw ErrorCode.CORRUPT.error(
          "The inlined table %s does not have the columns of its schema version.", table.name());
    }
    List<@Nullable Object> values = new ArrayList<>(columns.size());
    for (int i = 0; i < columns.size(); i++) {
      values.add(session.dialect().decode(columns.get(i).type(), row.results(), i + 4));
    }
    return new InlinedRow(table.name(), row.number(1), row.number(2), row.end(3), values);
  }

  private void take(InlinedRow row) {
    if (row.begin() <= snapshot) {
      ends.put(row.key(), row.end());
    } else if (heapBytes < MAX_HEAP_BYTES) {
      heapBytes += ValueSizes.of(row.values());
      added.add(row);
    } else {
      added.add(row.withValues(spill().defer(row.values())));
    }
  }

  /** The file that the table's earlier rows are in, if any are. */
  private Spool spill() {
    if (spill == null) {
      spill =
          table.rows().stream()
              .map(InlinedRow::values)
              .filter(DeferredValues.class::isInstance)
              .map(values -> (Spool) ((DeferredValues) values).source())
              .findFirst()
              .orElseGet(Spool::new);
    }
    return spill;
  }
}
