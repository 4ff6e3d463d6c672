package dev.pintail.internal.catalog.store;

import dev.pintail.internal.catalog.connection.CatalogSession;
import dev.pintail.internal.catalog.connection.Writes;
import dev.pintail.model.FileId;
import dev.pintail.model.Names;
import dev.pintail.model.RowSet;
import dev.pintail.model.TableId;
import dev.pintail.model.file.Deletions;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import org.roaringbitmap.RoaringBitmap;

/**
 * The catalog's record of small deletes from data files. Its {@code row_id} is a position in the
 * file.
 */
public final class InlinedDeletionStore {
  private static final String PREFIX = "ducklake_inlined_delete_";

  /** Only a restore leaves deletions from snapshots that do not exist yet. */
  private static final String IS_LOST =
      "begin_snapshot > (SELECT max(snapshot_id) FROM ducklake_snapshot)";

  private InlinedDeletionStore() {}

  static String tableName(TableId tableId) {
    return PREFIX + tableId;
  }

  static boolean isTableName(String name) {
    return name.startsWith(PREFIX);
  }

  /** Returns whether there were any. */
  static boolean removeLost(CatalogSession session, String table) {
    String lost = " FROM " + Names.quote(table) + " WHERE " + IS_LOST;
    boolean any = session.finds("SELECT 1" + lost + " LIMIT 1");
    if (any) {
      session.execute("DELETE" + lost);
    }
    return any;
  }

  /** The deletions made after the given snapshot, by data file id. */
  public static Map<FileId, Deletions> readAfter(
      CatalogSession session, TableId tableId, long snapshot) {
    Map<FileId, Deletions> deletions = new HashMap<>();
    if (session.hasTable(tableName(tableId))) {
      Map<FileId, Deletions.Builder> builders = new HashMap<>();
      session.forEach(
          "SELECT file_id, row_id, begin_snapshot FROM "
              + tableName(tableId)
              + " WHERE begin_snapshot > ? AND NOT "
              + IS_LOST,
          row ->
              builders
                  .computeIfAbsent(row.fileId(1), unused -> new Deletions.Builder())
                  .add(row.number(3), row.number(2)),
          snapshot);
      builders.forEach((fileId, builder) -> deletions.put(fileId, builder.build()));
    }
    return deletions;
  }

  public static void insert(
      CatalogSession session,
      Writes writes,
      TableId tableId,
      Map<FileId, RoaringBitmap> positionsByFile,
      long snapshot) {
    String table = tableName(tableId);
    if (!session.hasTable(table)) {
      writes.createTable(table, "file_id BIGINT, row_id BIGINT, begin_snapshot BIGINT");
    }
    Writes.Target target = new Writes.Target(table, "(?, ?, ?)");
    positionsByFile.forEach(
        (fileId, positions) ->
            positions.forEach(
                (int position) ->
                    writes.insert(target, RowSet.row(fileId, (long) position, snapshot))));
  }

  /** Removes the deletions of data files that are forgotten at every snapshot. */
  public static void removeOf(Writes writes, TableId tableId, Collection<FileId> files) {
    writes.executeIn("DELETE FROM " + tableName(tableId) + " WHERE file_id IN", files);
  }

  /** Removes the deletions that a flush has moved to files. */
  public static void removeUpTo(Writes writes, TableId tableId, long snapshot) {
    writes.execute("DELETE FROM " + tableName(tableId) + " WHERE begin_snapshot <= ?", snapshot);
  }
}
