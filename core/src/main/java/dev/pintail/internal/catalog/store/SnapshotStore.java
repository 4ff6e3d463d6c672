package dev.pintail.internal.catalog.store;

import static java.util.Objects.requireNonNullElse;

import dev.pintail.internal.catalog.connection.CatalogSession;
import dev.pintail.internal.catalog.connection.CatalogTable;
import dev.pintail.internal.catalog.connection.Condition;
import dev.pintail.internal.catalog.connection.Row;
import dev.pintail.internal.catalog.connection.Writes;
import dev.pintail.model.CatalogKind;
import dev.pintail.model.ChangeSummary;
import dev.pintail.model.CommitInfo;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.model.Snapshot;
import dev.pintail.model.SnapshotInfo;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Snapshots, and what each one changed. */
public final class SnapshotStore {
  private static final String COLUMNS =
      "s.snapshot_id, CAST(s.snapshot_time AS VARCHAR), s.schema_version, s.next_catalog_id,"
          + " s.next_file_id";

  private static final String SELECT = "SELECT " + COLUMNS + " FROM ducklake_snapshot s ";

  private SnapshotStore() {}

  public static Supplier<Snapshot> latest(CatalogSession session) {
    Supplier<List<Snapshot>> rows =
        session.queryLater(SELECT + "ORDER BY s.snapshot_id DESC LIMIT 1", SnapshotStore::snapshot);
    return () ->
        rows.get().stream()
            .findFirst()
            .orElseThrow(() -> ErrorCode.CORRUPT.error("The lake's catalog has no snapshot."));
  }

  public static Condition isLatest(Snapshot snapshot) {
    return Condition.of(
        "(SELECT snapshot_id = ? AND snapshot_time = ? FROM ducklake_snapshot ORDER BY snapshot_id"
            + " DESC LIMIT 1)",
        snapshot.id(),
        snapshot.time());
  }

  public static Condition isPresent(Snapshot snapshot) {
    return Condition.of(
        "(SELECT snapshot_time = ? FROM ducklake_snapshot WHERE snapshot_id = ?)",
        snapshot.time(),
        snapshot.id());
  }

  public static Optional<Snapshot> find(CatalogSession session, long id) {
    return findLater(session, id).get();
  }

  public static Supplier<Optional<Snapshot>> findLater(CatalogSession session, long id) {
    Supplier<List<Snapshot>> rows =
        session.queryLater(SELECT + "WHERE s.snapshot_id = ?", SnapshotStore::snapshot, id);
    return () -> rows.get().stream().findFirst();
  }

  public static Snapshot require(CatalogSession session, long id) {
    return find(session, id).orElseThrow(() -> notFound(id));
  }

  public static LakeException notFound(long id) {
    return ErrorCode.SNAPSHOT_NOT_FOUND.error(
        "No snapshot found at version %s: it has expired, or never existed.", id);
  }

  /**
   * All snapshots, oldest first. Times are compared in Java, as SQLite holds them as text in any
   * zone.
   */
  public static List<Snapshot> all(CatalogSession session) {
    return session.query(SELECT + "ORDER BY s.snapshot_id", SnapshotStore::snapshot);
  }

  public static List<SnapshotInfo> describe(CatalogSession session, long first, long last) {
    return session.query(
        "SELECT "
            + COLUMNS
            + """
            , c.changes_made, c.author, c.commit_message, c.commit_extra_info
            FROM ducklake_snapshot s LEFT JOIN ducklake_snapshot_changes c ON c.snapshot_id = s.snapshot_id
            WHERE s.snapshot_id BETWEEN ? AND ? ORDER BY s.snapshot_id
            """,
        row ->
            new SnapshotInfo(
                snapshot(row),
                ChangeSummary.parse(row.optionalText(6)),
                new CommitInfo(row.optionalText(7), row.optionalText(8), row.optionalText(9))),
        first,
        last);
  }

  /**
   * All that changed after one snapshot, up to another. It is incomplete if some of that has
   * expired.
   */
  public static ChangeSummary changesBetween(CatalogSession session, long after, long last) {
    ChangeSummary.Builder changes = new ChangeSummary.Builder();
    if (after != last) {
      long[] found = {0};
      session.forEach(
          "SELECT changes_made, count(*) FROM ducklake_snapshot_changes WHERE snapshot_id > ? AND"
              + " snapshot_id <= ? GROUP BY changes_made",
          row -> {
            found[0] += row.number(2);
            changes.addAll(row.optionalText(1));
          },
          after,
          last);
      if (found[0] != last - after) {
        changes.markIncomplete();
      }
    }
    return changes.build();
  }

  /** The ids of the snapshots of a span, by the text of their changes, which is empty for none. */
  public static Map<String, List<Long>> byChanges(CatalogSession session, long after, long last) {
    return session.group(
        "SELECT changes_made, snapshot_id FROM ducklake_snapshot_changes WHERE snapshot_id > ? AND"
            + " snapshot_id <= ?",
        row -> requireNonNullElse(row.optionalText(1), ""),
        row -> row.number(2),
        after,
        last);
  }

  /** How many snapshots of a span have not expired. */
  public static long count(CatalogSession session, long after, long last) {
    return session.one(
        "SELECT count(*) FROM ducklake_snapshot WHERE snapshot_id > ? AND snapshot_id <= ?",
        row -> row.number(1),
        after,
        last);
  }

  /** How many snapshots after the given one have changed anything. */
  public static long countChanging(CatalogSession session, long after) {
    return session.one(
        "SELECT count(changes_made) FROM ducklake_snapshot_changes WHERE snapshot_id > ?",
        row -> row.number(1),
        after);
  }

  /**
   * Fills the ids between the newest snapshot and a later one with snapshots that change nothing. A
   * gap would pass for expiry. Like {@link #insert}, it must be a commit's first write.
   */
  public static void padUpTo(CatalogSession session, Snapshot head, long id) {
    CommitInfo note = new CommitInfo(null, "No change: makes way for snapshot " + id, null);
    Writes writes = new Writes();
    for (long next = head.id() + 1; next < id; next++) {
      Snapshot same =
          new Snapshot(
              next, head.time(), head.schemaVersion(), head.nextCatalogId(), head.nextFileId());
      if (next == head.id() + 1) {
        insert(session, new SnapshotInfo(same, ChangeSummary.parse(null), note), null);
      } else {
        writes.insert(
            CatalogTable.SNAPSHOT,
            next,
            same.time(),
            same.schemaVersion(),
            same.nextCatalogId(),
            same.nextFileId());
        writes.insert(CatalogTable.SNAPSHOT_CHANGES, next, null, null, note.message(), null);
      }
    }
    writes.applyTo(session);
  }

  /**
   * Claims a snapshot id. It must be a commit's first write: the key is how DuckDB and Pintail
   * notice each other.
   *
   * @param guard if it does not hold, PostgreSQL refuses the id like a taken one
   */
  public static void insert(CatalogSession session, SnapshotInfo info, @Nullable Condition guard) {
    Snapshot snapshot = info.snapshot();
    List<@Nullable Object> values = new ArrayList<>();
    String id = "?";
    if (session.dialect().kind() == CatalogKind.POSTGRES) {
      // DuckDB takes no lock, so it may have committed, and then expiry may have freed the id.
      Condition valid =
          guard != null
              ? guard
              : Condition.of(
                  "? > (SELECT coalesce(max(snapshot_id), -1) FROM ducklake_snapshot)",
                  snapshot.id());
      id = "CASE WHEN " + valid.sql() + " THEN ? END";
      values.addAll(valid.parameters());
    }
    Collections.addAll(
        values,
        snapshot.id(),
        snapshot.time(),
        snapshot.schemaVersion(),
        snapshot.nextCatalogId(),
        snapshot.nextFileId());
    // DuckDB plans a statement anew if a value is NULL, or is not of the type that it expects.
    String time = session.dialect().kind() == CatalogKind.DUCKDB ? "CAST(? AS VARCHAR)" : "?";
    session.execute(
        "INSERT INTO ducklake_snapshot VALUES (" + id + ", " + time + ", ?, ?, ?)",
        values.toArray());
    CommitInfo commit = info.commit();
    String changes = info.changes().format();
    if (commit.equals(CommitInfo.NONE)) {
      session.execute(
          "INSERT INTO ducklake_snapshot_changes VALUES (?, ?, NULL, NULL, NULL)",
          snapshot.id(),
          changes);
    } else {
      session.execute(
          "INSERT INTO ducklake_snapshot_changes VALUES (?, ?, ?, ?, ?)",
          snapshot.id(),
          changes,
          commit.author(),
          commit.message(),
          commit.extraInfo());
    }
  }

  private static Snapshot snapshot(Row row) throws SQLException {
    return new Snapshot(row.number(1), row.time(2), row.number(3), row.number(4), row.number(5));
  }
}
