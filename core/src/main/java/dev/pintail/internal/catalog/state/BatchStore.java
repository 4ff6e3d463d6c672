package dev.pintail.internal.catalog.state;

import dev.pintail.internal.catalog.connection.CatalogSession;
import dev.pintail.internal.catalog.connection.Writes;
import dev.pintail.internal.catalog.store.ExpiryStore;
import dev.pintail.internal.catalog.store.OptionStore;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.OptionKey;
import dev.pintail.model.TableId;
import java.util.Map;
import java.util.TreeMap;

/** The last batch of each stream that writes to a table. Unlike a snapshot, it never expires. */
public final class BatchStore {
  public static final long NONE = Long.MIN_VALUE;

  /** The former home: an option of the table, named after the writer. */
  private static final String KEY_PREFIX = "pintail_last_batch_";

  static final String OPTIONS =
      " FROM ducklake_metadata WHERE scope = 'table' AND \"key\" LIKE '" + KEY_PREFIX + "%'";

  /** An option counts as having been there from the first snapshot. */
  static final String OPTIONS_AS_ROWS =
      "SELECT scope_id AS table_id, substr(\"key\", %s) AS writer, CAST(\"value\" AS BIGINT) AS batch, 0 AS snapshot_id %s"
          .formatted(KEY_PREFIX.length() + 1, OPTIONS);

  private BatchStore() {}

  /** {@link #NONE} if the writer has had none. */
  public static long last(CatalogSession session, TableId tableId, String writer) {
    return all(session, tableId).getOrDefault(writer, NONE);
  }

  /** By writer. */
  public static Map<String, Long> all(CatalogSession session, TableId tableId) {
    String both = StateTable.BATCH.exists(session) ? " UNION ALL SELECT * FROM pintail_batch" : "";
    Map<String, Long> batches = new TreeMap<>();
    session.forEach(
        """
        SELECT writer, batch FROM (%s) b
        WHERE table_id = ? AND snapshot_id <= (SELECT max(snapshot_id) FROM ducklake_snapshot)
        """
            .formatted(OPTIONS_AS_ROWS + both),
        row -> batches.merge(row.text(1), row.number(2), Math::max),
        tableId);
    return batches;
  }

  /** A conflict unless the last batch is still the one that the transaction has {@code seen}. */
  public static void record(
      CatalogSession session,
      TableId tableId,
      String writer,
      long seen,
      long batch,
      long snapshot) {
    if (last(session, tableId, writer) != seen) {
      throw ErrorCode.CONFLICT.error(
          "Transaction conflict: another run of the same stream has committed a batch meanwhile."
              + " Nothing was committed; stop one of the two.");
    }
    Writes writes = new Writes();
    if (State.prepare(session, StateTable.BATCH)) {
      writes.execute(
          "DELETE FROM pintail_batch WHERE table_id = ? AND writer = ?", tableId, writer);
      writes.execute(
          "INSERT INTO pintail_batch VALUES (?, ?, ?, ?)", tableId, writer, batch, snapshot);
    } else {
      OptionStore.set(writes, new OptionKey(KEY_PREFIX + writer, tableId), Long.toString(batch));
    }
    writes.applyTo(session);
  }

  static void prune(CatalogSession session) {
    if (StateTable.BATCH.isPrunable(session)) {
      session.execute(
          "DELETE FROM pintail_batch WHERE table_id NOT IN " + ExpiryStore.LIVING_TABLES);
      session.execute("DELETE" + OPTIONS + " AND scope_id NOT IN " + ExpiryStore.LIVING_TABLES);
    }
  }
}
