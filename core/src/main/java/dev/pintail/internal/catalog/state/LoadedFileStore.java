package dev.pintail.internal.catalog.state;

import dev.pintail.internal.catalog.connection.CatalogSession;
import dev.pintail.internal.catalog.connection.CatalogTable;
import dev.pintail.internal.catalog.connection.Writes;
import dev.pintail.internal.catalog.store.ExpiryStore;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.RowSet;
import dev.pintail.model.TableId;
import dev.pintail.model.file.LoadedFile;
import dev.pintail.model.file.RowIds;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/**
 * The files that have been loaded into each table, with their history. A row's {@code file} is the
 * hash and the path. Its {@code facts} are {@code name=value} words, or only the path if nothing
 * more was recorded.
 */
public final class LoadedFileStore {
  /** The former home: a tag of the table, with this before the file as its key. */
  public static final String KEY_PREFIX = "pintail.loaded ";

  static final String TAGS_AS_ROWS =
      """
      SELECT object_id AS table_id, begin_snapshot, end_snapshot, substr("key", %s) AS file, "value" AS facts
      FROM ducklake_tag WHERE "key" LIKE '%s%%' AND "value" IS NOT NULL
      """
          .formatted(KEY_PREFIX.length() + 1, KEY_PREFIX);

  private LoadedFileStore() {}

  /** Oldest first. Of several for one path, the last is the one that counts. */
  public static List<LoadedFile> read(CatalogSession session, TableId tableId, long snapshot) {
    String both =
        StateTable.LOADED_FILE.exists(session) ? "UNION ALL SELECT * FROM pintail_loaded_file" : "";
    // A row that was copied from a tag ends when either does.
    return session.query(
        """
        SELECT file, facts FROM (%s) f WHERE table_id = ? AND begin_snapshot <= ?
        GROUP BY begin_snapshot, file, facts HAVING min(end_snapshot) IS NULL OR min(end_snapshot) > ?
        ORDER BY begin_snapshot, file
        """
            .formatted(TAGS_AS_ROWS + both),
        row -> parse(row.text(1), row.text(2)),
        tableId,
        snapshot,
        snapshot);
  }

  /** Ends the records of some files at one snapshot, and begins those of others at another. */
  public static void write(
      CatalogSession session,
      TableId tableId,
      long end,
      List<LoadedFile> removed,
      long begin,
      List<LoadedFile> added) {
    boolean hasTable = State.prepare(session, StateTable.LOADED_FILE);
    Writes writes = new Writes();
    String ending =
        "UPDATE %s SET end_snapshot = ? WHERE end_snapshot IS NULL AND %s = ? AND %s IN";
    writes.executeIn(
        ending.formatted("ducklake_tag", "object_id", "\"key\""),
        removed.stream().map(file -> KEY_PREFIX + name(file)).toList(),
        end,
        tableId);
    if (hasTable) {
      writes.executeIn(
          ending.formatted("pintail_loaded_file", "table_id", "file"),
          removed.stream().map(LoadedFileStore::name).toList(),
          end,
          tableId);
    }
    Writes.Target rows = StateTable.LOADED_FILE.target();
    for (LoadedFile file : added) {
      if (hasTable) {
        writes.insert(rows, RowSet.row(tableId, begin, null, name(file), facts(file)));
      } else {
        writes.insert(CatalogTable.TAG, tableId, begin, null, KEY_PREFIX + name(file), facts(file));
      }
    }
    writes.applyTo(session);
  }

  /** It must come before dead tags are deleted, as one may be all that says that its copy ended. */
  static void prune(CatalogSession session) {
    if (StateTable.LOADED_FILE.isPrunable(session)) {
      session.execute(
          """
          DELETE FROM pintail_loaded_file AS o WHERE %1$s OR table_id NOT IN %2$s
            OR (table_id, begin_snapshot, file) IN (SELECT table_id, begin_snapshot, file FROM (%3$s) o WHERE %1$s)
          """
              .formatted(ExpiryStore.DEAD, ExpiryStore.LIVING_TABLES, TAGS_AS_ROWS));
    }
  }

  private static String name(LoadedFile file) {
    return file.sha256() + " " + file.path();
  }

  private static String facts(LoadedFile file) {
    StringJoiner words = new StringJoiner(" ").add("row_id_limit=" + file.rowIdLimit());
    LoadedFile.Content content = file.content();
    if (content != null) {
      words.add("bytes=" + content.bytes());
      words.add("rows=" + content.rows());
      words.add("row_digest=" + content.rowDigest());
    }
    if (file.updatedOthers()) {
      words.add("updated_others=true");
    }
    RowIds ids = file.rowIds();
    if (ids != null) {
      // Gaps and lengths are shorter than ids.
      StringJoiner steps = new StringJoiner(",", "row_ids=", "");
      long end = 0;
      for (RowIds.Range range : ids.ranges()) {
        steps.add((range.first() - end) + "," + (range.end() - range.first()));
        end = range.end();
      }
      words.add(steps.toString());
    }
    return words.toString();
  }

  private static LoadedFile parse(String file, String facts) {
    try {
      String[] hashAndPath = file.split(" ", 2);
      String path = hashAndPath[1];
      if (facts.equals(path)) {
        return new LoadedFile(path, hashAndPath[0], null, null, false, Long.MAX_VALUE);
      }
      Map<String, String> words = new HashMap<>();
      for (String word : facts.split(" ", -1)) {
        String[] parts = word.split("=", 2);
        words.put(parts[0], parts[1]);
      }
      String digest = words.get("row_digest");
      String steps = words.get("row_ids");
      return new LoadedFile(
          path,
          hashAndPath[0],
          digest == null
              ? null
              : new LoadedFile.Content(number(words, "bytes"), number(words, "rows"), digest),
          steps == null ? null : rowIds(steps),
          words.containsKey("updated_others"),
          number(words, "row_id_limit"));
    } catch (NumberFormatException | IndexOutOfBoundsException e) {
      throw ErrorCode.CORRUPT.error(e, "The record of the loaded file \"%s\" is damaged.", file);
    }
  }

  private static long number(Map<String, String> words, String name) {
    return Long.parseLong(words.getOrDefault(name, ""));
  }

  private static RowIds rowIds(String text) {
    String[] steps = text.isEmpty() ? new String[0] : text.split(",", -1);
    List<RowIds.Range> ranges = new ArrayList<>();
    long end = 0;
    for (int i = 0; i < steps.length; i += 2) {
      long first = end + Long.parseLong(steps[i]);
      end = first + Long.parseLong(steps[i + 1]);
      ranges.add(new RowIds.Range(first, end));
    }
    return new RowIds(ranges);
  }
}
