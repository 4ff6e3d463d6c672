package dev.pintail.internal.catalog.store;

import dev.pintail.internal.catalog.connection.Writes;
import dev.pintail.model.FileId;
import dev.pintail.model.file.FileNamer;
import java.util.Map;
import java.util.Set;

final class AddedFiles {
  private AddedFiles() {}

  static void removeSparing(
      Writes writes,
      Map<FileId, String> paths,
      Set<FileId> added,
      String dataPath,
      FileNamer namer) {
    DataFileRemoval.write(writes, paths, added, dataPath, namer);
  }
}
