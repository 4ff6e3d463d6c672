package dev.pintail.internal.catalog.state;

import dev.pintail.model.FileId;
import dev.pintail.model.file.Checksum;
import dev.pintail.model.file.DeleteFile;
import dev.pintail.model.file.LakePaths;
import dev.pintail.model.file.StoredFile;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The checksums of some data files and delete files. */
public final class Checksums {
  /** With the name, since a restore of the format's own tables gives ids out again. */
  record Key(FileId fileId, String fileName) {}

  final Map<Key, Checksum> byFile = new HashMap<>();

  /** The file with its checksum, if one was recorded. */
  public StoredFile attach(FileId fileId, StoredFile file) {
    return file.withChecksum(byFile.get(keyOf(fileId, file.path())));
  }

  public DeleteFile attach(DeleteFile file) {
    return file.withStored(attach(file.id(), file.stored()));
  }

  public void add(FileId fileId, String path, @Nullable Checksum checksum) {
    if (checksum != null) {
      byFile.put(keyOf(fileId, path), checksum);
    }
  }

  private static Key keyOf(FileId fileId, String path) {
    return new Key(fileId, LakePaths.fileName(path));
  }
}
