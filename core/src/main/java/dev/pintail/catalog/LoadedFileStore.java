package dev.pintail.catalog;

import dev.pintail.model.LoadedFile;
import java.util.Set;

/**
 * The files that have been loaded into each table. They are rows of {@code ducklake_tag}, so that
 * every DuckLake program keeps them through expiry and ends them with their table. They are no part
 * of a table's definition, so recording one disturbs no other writer.
 */
public final class LoadedFileStore {
  static final String KEY_PREFIX = "pintail.loaded ";

  private LoadedFileStore() {}

  public static Set<LoadedFile> read(CatalogSession session, long tableId, long snapshot) {
    return Set.copyOf(
        session.query(
            """
            SELECT "key", "value" FROM ducklake_tag
            WHERE object_id = ? AND "key" LIKE ? AND "value" IS NOT NULL
              AND begin_snapshot <= ? AND (end_snapshot IS NULL OR end_snapshot > ?)
            """,
            row ->
                new LoadedFile(
                    row.text(2), row.text(1).substring(KEY_PREFIX.length()).split(" ", -1)[0]),
            tableId,
            KEY_PREFIX + "%",
            snapshot,
            snapshot));
  }

  public static void add(Writes writes, long tableId, long snapshot, LoadedFile file) {
    writes.insert(CatalogTable.TAG, tableId, snapshot, null, key(file), file.path());
  }

  public static void remove(Writes writes, long tableId, long snapshot, LoadedFile file) {
    writes.execute(
        "UPDATE ducklake_tag SET end_snapshot = ? WHERE object_id = ? AND \"key\" = ? AND"
            + " end_snapshot IS NULL",
        snapshot,
        tableId,
        key(file));
  }

  private static String key(LoadedFile file) {
    return KEY_PREFIX + file.sha256() + " " + file.path();
  }
}
