package dev.pintail.internal.catalog.store;

import dev.pintail.internal.catalog.connection.Writes;
import dev.pintail.model.FileId;
import dev.pintail.model.file.FileNamer;
import dev.pintail.model.file.LakePaths;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * Forgets data files at every snapshot, and schedules for deletion those that may be the lake's.
 * DuckDB deletes whatever is scheduled, and an entry does not say that its file was only added.
 */
public final class DataFileRemoval {
  private DataFileRemoval() {}

  /** {@code added} are the files that were added to a table, rather than written for it. */
  public static void write(
      Writes writes,
      Map<FileId, String> paths,
      Set<FileId> added,
      String dataPath,
      FileNamer namer) {
    for (String table :
        List.of("data_file", "file_column_stats", "file_variant_stats", "file_partition_value")) {
      writes.executeIn("DELETE FROM ducklake_" + table + " WHERE data_file_id IN", paths.keySet());
    }
    Map<FileId, String> ours = new TreeMap<>(paths);
    ours.entrySet()
        .removeIf(
            file -> added.contains(file.getKey()) && isForeign(file.getValue(), dataPath, namer));
    FileStore.schedule(writes, ours, dataPath);
  }

  /** Cleanup tells the other added files by their names. */
  private static boolean isForeign(String path, String dataPath, FileNamer namer) {
    return !path.startsWith(dataPath)
        || path.indexOf("/../", dataPath.length() - 1) >= 0
        || (LakePaths.isWriterNamed(path) && namer.ownerOf(path) != FileNamer.Owner.THIS_LAKE);
  }
}
