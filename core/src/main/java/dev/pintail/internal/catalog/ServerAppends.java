package dev.pintail.internal.catalog;

import dev.pintail.internal.catalog.connection.CatalogDatabase;
import dev.pintail.internal.catalog.connection.CatalogSession;
import dev.pintail.internal.catalog.connection.Dialect;
import dev.pintail.internal.catalog.connection.Row;
import dev.pintail.internal.catalog.connection.TableRights;
import dev.pintail.internal.catalog.store.InlinedStore;
import dev.pintail.internal.catalog.store.SnapshotStore;
import dev.pintail.internal.catalog.store.TableStatsStore.ColumnTotals;
import dev.pintail.model.CatalogKind;
import dev.pintail.model.Column;
import dev.pintail.model.CommitInfo;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.FormatVersion;
import dev.pintail.model.LakeException;
import dev.pintail.model.OptionKey;
import dev.pintail.model.Settings;
import dev.pintail.model.Snapshot;
import dev.pintail.model.Table;
import dev.pintail.model.TableId;
import dev.pintail.model.Type;
import dev.pintail.model.file.InlinedRow;
import dev.pintail.model.file.InlinedTable;
import java.security.SecureRandom;
import java.sql.SQLException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Small appends that PostgreSQL commits in one request, so that the lock is never held while a
 * writer thinks.
 *
 * <p>Such a writer does not know its snapshot id beforehand. So each commit leaves the id in the
 * writer's row of {@code pintail_receipt}, where it can be looked up if the reply is lost. A writer
 * gets its row after a few ordinary appends.
 */
public final class ServerAppends {
  /** Each count of rows is a statement of its own for the server to plan and keep. */
  public static final int MAX_ROWS = 10;

  private static final String RECEIPTS = "pintail_receipt";
  private static final int APPENDS_BEFORE_ENROLLING = 3;

  /**
   * Rows for a table, on a presumed state of the lake.
   *
   * @param ranges of the rows, for each of the target's leaves in order
   */
  public record Append(
      Target target,
      Tip.Head presumed,
      List<InlinedRow> rows,
      List<ColumnTotals> ranges,
      CommitInfo info) {}

  /** What stays the same from one append to a table to the next. */
  public static final class Target {
    private final DefinitionCache.Entry defined;
    private final TableId tableId;
    private final InlinedTable inlined;
    private final SortedMap<Long, Type> leaves;
    private final Map<Integer, Optional<String>> sqlByRowCount = new ConcurrentHashMap<>();

    Target(
        DefinitionCache.Entry defined,
        TableId tableId,
        InlinedTable inlined,
        SortedMap<Long, Type> leaves) {
      this.defined = defined;
      this.tableId = tableId;
      this.inlined = inlined;
      this.leaves = leaves;
    }

    public SortedMap<Long, Type> leaves() {
      return leaves;
    }
  }

  private record Fingerprint(Map<OptionKey, String> options, String text) {}

  private final CatalogDatabase database;
  private final FormatVersion version;
  private final DefinitionCache definitions;
  private final AtomicLong ordinaryAppends = new AtomicLong();
  private final AtomicLong turns = new AtomicLong();
  private volatile long writer;
  private volatile boolean enrolled;
  private volatile Fingerprint fingerprint = new Fingerprint(Map.of(), "");

  ServerAppends(CatalogDatabase database, FormatVersion version, DefinitionCache definitions) {
    this.definitions = definitions;
    this.database = database;
    this.version = version;
  }

  /** Null unless an append to the table can be tried at this schema version. */
  public @Nullable Target target(TableId tableId, long schemaVersion) {
    DefinitionCache.Entry defined = enrolled ? definitions.unproved(schemaVersion) : null;
    return defined == null ? null : defined.appendTargets.get(tableId);
  }

  /**
   * Called under the lock, by a small append that is taking the ordinary way.
   *
   * @return what to run if that commit succeeds
   */
  public Runnable prepareFor(
      CatalogSession session, Table table, InlinedTable inlined, long schemaVersion) {
    boolean due =
        database.dialect().kind() == CatalogKind.POSTGRES
            && ordinaryAppends.incrementAndGet() >= APPENDS_BEFORE_ENROLLING;
    DefinitionCache.Entry defined = due ? definitions.unproved(schemaVersion) : null;
    // An entry of another history may hold another inlined table.
    if (defined == null
        || !Optional.of(inlined).equals(defined.newestInlinedTables.get(table.id()))
        || !(enrolled || enrol(session))) {
      return () -> {};
    }
    return () -> {
      defined.appendTargets.computeIfAbsent(
          table.id(), id -> new Target(defined, id, inlined, Column.leafTypes(table.columns())));
      enrolled = true;
    };
  }

  /** Empty if nothing was committed, and the append has to take the ordinary way. */
  public Optional<Snapshot> tryCommit(Append append, Settings settings) {
    Target target = append.target;
    Optional<String> sql =
        target.sqlByRowCount.computeIfAbsent(
            append.rows.size(),
            count ->
                AppendStatement.sql(target.tableId, target.inlined, target.leaves, count, version));
    if (sql.isEmpty()
        || !target.defined.holdsAt(append.presumed.snapshot())
        || !append.ranges.stream().allMatch(this::isPortable)) {
      return Optional.empty();
    }
    List<Snapshot> made = List.of();
    try {
      made = database.write(settings, new Request(sql.get(), append)).made.get();
      made.forEach(target.defined::addWitness);
      return made.isEmpty() ? Optional.empty() : Optional.of(made.get(0));
    } finally {
      if (made.isEmpty()) {
        // The receipt may be gone, and a table that always misses should not always pay for trying.
        enrolled = false;
        ordinaryAppends.set(0);
      }
    }
  }

  private boolean isPortable(ColumnTotals range) {
    Dialect dialect = database.dialect();
    return (range.min() == null || dialect.isPortable(range.min()))
        && (range.max() == null || dialect.isPortable(range.max()));
  }

  private boolean enrol(CatalogSession session) {
    boolean exists = session.hasTable(RECEIPTS);
    String permitted =
        exists
            ? "SELECT bool_and(has_table_privilege('pintail_receipt', p)) FROM"
                + " unnest(ARRAY['SELECT', 'INSERT', 'UPDATE', 'DELETE']) p"
            : "SELECT has_schema_privilege(current_schema(), 'CREATE')";
    if (!session.query(permitted, row -> row.flag(1)).get(0)) {
      ordinaryAppends.set(Long.MIN_VALUE);
      return false;
    }
    if (!exists) {
      session.execute(
          "CREATE TABLE pintail_receipt(writer BIGINT PRIMARY KEY, turn BIGINT, snapshot_id BIGINT,"
              + " enrolled TIMESTAMPTZ)");
      TableRights.matchLake(session, RECEIPTS);
    }
    if (writer == 0) {
      writer = new SecureRandom().nextLong();
    }
    session.execute("DELETE FROM pintail_receipt WHERE enrolled < now() - INTERVAL '1 day'");
    session.execute(
        "INSERT INTO pintail_receipt VALUES (?, ?, NULL, now()) ON CONFLICT DO NOTHING",
        writer,
        turns.get());
    return true;
  }

  private String fingerprintOf(Map<OptionKey, String> options) {
    Fingerprint known = fingerprint;
    // Equal options can be stored in another order.
    if (known.options != options) {
      known = new Fingerprint(options, AppendStatement.fingerprint(options));
      fingerprint = known;
    }
    return known.text;
  }

  private static Snapshot snapshot(Row row) throws SQLException {
    return new Snapshot(
        row.number(1),
        Instant.EPOCH.plus(row.number(2), ChronoUnit.MICROS),
        row.number(3),
        row.number(4),
        row.number(5));
  }

  /** It is sent once. After any failure, the receipt tells what became of it. */
  private final class Request implements CatalogDatabase.Work<Request> {
    private final String sql;
    private final Append append;
    private long turn;
    private Supplier<List<Snapshot>> made = List::of;

    Request(String sql, Append append) {
      this.sql = sql;
      this.append = append;
    }

    @Override
    public Request run(CatalogSession session) {
      if (turn == 0) {
        turn = turns.incrementAndGet();
        // The answer is not asked for here, so that COMMIT travels in the same request.
        made = session.queryLater(sql, ServerAppends::snapshot, parameters().toArray());
      } else {
        made = List::of;
      }
      return this;
    }

    @Override
    public boolean wasCommitted(CatalogSession session, Request self) {
      made = List::of;
      if (!session.hasTable(RECEIPTS)) {
        return false;
      }
      // Using the turn up stops the request, should it still be on its way.
      session.execute(
          "UPDATE pintail_receipt SET turn = ?, snapshot_id = NULL WHERE writer = ? AND turn < ?",
          turn,
          writer,
          turn);
      List<Optional<Long>> receipts =
          session.query(
              "SELECT snapshot_id FROM pintail_receipt WHERE writer = ?",
              row -> Optional.ofNullable(row.optionalNumber(1)),
              writer);
      if (receipts.isEmpty()) {
        throw new LakeException(
            ErrorCode.CATALOG_REFUSED, "This writer's row of pintail_receipt has been deleted.");
      }
      List<Snapshot> found =
          receipts.get(0).map(id -> SnapshotStore.require(session, id)).stream().toList();
      made = () -> found;
      return !found.isEmpty();
    }

    private List<@Nullable Object> parameters() {
      List<@Nullable Object> values = new ArrayList<>();
      for (ColumnTotals range : append.ranges) {
        values.add(range.containsNull());
        values.add(Boolean.TRUE.equals(range.containsNan()));
        values.add(range.min());
        values.add(range.max());
      }
      Snapshot base = append.presumed.snapshot();
      Collections.addAll(values, turn, writer, turn, base.schemaVersion(), base.id(), base.time());
      values.add(fingerprintOf(append.presumed.options()));
      Instant now = database.clock().instant();
      values.add(now.getEpochSecond() * 1_000_000 + now.getNano() / 1000);
      values.add(append.info.author());
      values.add(append.info.message());
      values.add(append.info.extraInfo());
      for (InlinedRow row : append.rows) {
        InlinedStore.encode(database.dialect(), append.target.inlined, row, values);
      }
      return values;
    }
  }
}
