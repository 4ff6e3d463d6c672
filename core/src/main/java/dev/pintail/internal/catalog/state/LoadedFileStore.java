package dev.pintail.internal.catalog.state;

import dev.pintail.internal.catalog.connection.CatalogSession;
import dev.pintail.internal.catalog.connection.CatalogTable;
import dev.pintail.internal.catalog.connection.Writes;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.model.TableId;
import dev.pintail.model.file.LoadedFile;
import dev.pintail.model.file.RowIds;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/**
 * The files that have been loaded into each table. They are rows of {@code ducklake_tag}, so that
 * every DuckLake program keeps them through expiry and ends them with their table. They are no part
 * of a table's definition, so recording one disturbs no other writer.
 *
 * <p>A key has the hash and the path. Its value is {@code name=value} words, or only the path if
 * nothing more was recorded.
 */
public final class LoadedFileStore {
  public static final String KEY_PREFIX = "pintail.loaded ";

  private LoadedFileStore() {}

  /** Oldest first. Of several for one path, the last is the one that counts. */
  public static List<LoadedFile> read(CatalogSession session, TableId tableId, long snapshot) {
    return session.query(
        """
        SELECT "key", "value" FROM ducklake_tag
        WHERE object_id = ? AND "key" LIKE ? AND "value" IS NOT NULL
          AND begin_snapshot <= ? AND (end_snapshot IS NULL OR end_snapshot > ?)
        ORDER BY begin_snapshot
        """,
        row -> parse(row.text(1), row.text(2)),
        tableId,
        KEY_PREFIX + "%",
        snapshot,
        snapshot);
  }

  public static void add(Writes writes, TableId tableId, long snapshot, LoadedFile file) {
    writes.insert(CatalogTable.TAG, tableId, snapshot, null, key(file), value(file));
  }

  public static void remove(Writes writes, TableId tableId, long snapshot, LoadedFile file) {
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

  private static String value(LoadedFile file) {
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

  private static LoadedFile parse(String key, String value) {
    try {
      String[] hashAndPath = key.substring(KEY_PREFIX.length()).split(" ", 2);
      String path = hashAndPath[1];
      if (value.equals(path)) {
        return new LoadedFile(path, hashAndPath[0], null, null, false, Long.MAX_VALUE);
      }
      Map<String, String> words = new HashMap<>();
      for (String word : value.split(" ", -1)) {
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
      throw new LakeException(
          ErrorCode.CORRUPT, "The tag \"%s\" in ducklake_tag is damaged.".formatted(key), e);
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
