package dev.pintail.storage;

import dev.pintail.model.StoredFile;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads and writes whole files. Paths are strings, exactly as the catalog has them. */
public interface Storage {
  /** A file in a listing. */
  record Entry(String path, long size, Instant modified) {}

  /** Makes sure that a directory exists, where the storage has such a thing. */
  void createDirectory(String directory);

  /** A new, empty local directory in which to build files that are bound for {@code directory}. */
  Path createStagingDirectory(String directory);

  /** Moves local files to their paths. They are durable when this returns. */
  void put(Map<String, Path> files);

  /** A local file with the same content. */
  Path localCopy(StoredFile file);

  /** Empty if there is no such file. */
  Optional<Entry> find(String path);

  /** Every file below a directory, at any depth. */
  List<Entry> list(String directory);

  /** Deletes files. One that is missing already is no error. */
  void delete(Collection<String> paths);

  /** A name that is the same for every spelling of one file's path. */
  String identity(String path);
}
