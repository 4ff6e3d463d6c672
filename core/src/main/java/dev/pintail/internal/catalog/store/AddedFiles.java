package dev.pintail.internal.catalog.store;

import dev.pintail.internal.catalog.Catalog;
import dev.pintail.internal.catalog.connection.Writes;
import dev.pintail.model.FileId;
import dev.pintail.model.file.DataFile;
import dev.pintail.model.file.FileNamer;
import dev.pintail.model.file.LakePaths;
import java.util.Collection;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * Keeps added files that are someone else's out of the schedule for deletion. DuckDB deletes
 * whatever is scheduled, and an entry does not say that its file was added.
 */
public final class AddedFiles {
  private AddedFiles() {}

  /** Forgets data files at every snapshot, and schedules those that may be the lake's. */
  public static void removeSparing(Writes writes, Collection<DataFile> files, Catalog catalog) {
    Map<FileId, String> paths = new TreeMap<>();
    Set<FileId> added = new HashSet<>();
    for (DataFile file : files) {
      paths.put(file.id(), file.path());
      if (file.mappingId() != null) {
        added.add(file.id());
      }
    }
    removeSparing(writes, paths, added, catalog.dataPath(), catalog.namer());
  }

  static void removeSparing(
      Writes writes,
      Map<FileId, String> paths,
      Set<FileId> added,
      String dataPath,
      FileNamer namer) {
    Map<FileId, String> scheduled = new TreeMap<>(paths);
    Set<FileId> spared = new HashSet<>();
    paths.forEach(
        (id, path) -> {
          if (added.contains(id) && isForeign(path, dataPath, namer)) {
            scheduled.remove(id);
            spared.add(id);
          }
        });
    FileStore.forgetDataFiles(writes, spared);
    FileStore.removeDataFiles(writes, scheduled, dataPath);
  }

  /** Cleanup tells the other added files by their names. */
  private static boolean isForeign(String path, String dataPath, FileNamer namer) {
    return !path.startsWith(dataPath)
        || path.indexOf("/../", dataPath.length() - 1) >= 0
        || (LakePaths.isWriterNamed(path) && namer.ownerOf(path) != FileNamer.Owner.THIS_LAKE);
  }
}
