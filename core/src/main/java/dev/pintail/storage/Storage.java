package dev.pintail.storage;

import dev.pintail.internal.storage.RoutingStorage;
import dev.pintail.model.file.Checksum;
import dev.pintail.model.file.StoredFile;
import dev.pintail.s3.S3Settings;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * Reads and writes files. Paths are strings, exactly as the catalog has them. It is safe for many
 * threads.
 */
public interface Storage extends AutoCloseable {
  /** A file in a listing. */
  record Entry(String path, long size, Instant modified) {}

  /** Local disks and S3. {@code s3} gives the settings for a path. */
  static Storage standard(Function<String, S3Settings> s3, CacheSettings cache) {
    return new RoutingStorage(s3, cache);
  }

  /** Whether reading the path means fetching it. */
  boolean isRemote(String path);

  /** Makes sure that a directory exists, where the storage has such a thing. */
  void createDirectory(String directory);

  /** A new, empty local directory in which to build files that are bound for {@code directory}. */
  Path createStagingDirectory(String directory);

  /** Moves local files to their paths, and returns their checksums. They are durable by then. */
  Map<String, Checksum> put(Map<String, Path> files);

  /** A local file that stands for a stored one until it is closed. */
  LocalFile open(StoredFile file);

  /** Passes on all the bytes that the store has now, whatever a cache holds. */
  void transfer(StoredFile file, OutputStream destination) throws IOException;

  /** Has the next reader fetch the file anew. */
  default void forget(StoredFile file) {}

  /** How many bytes of remote files a reader should hold at once. */
  long readBudget();

  /** Empty if there is no such file. */
  Optional<Entry> find(String path);

  /** Every file whose path starts with a directory's, at any depth. */
  List<Entry> list(String directory);

  /** Deletes files. One that is missing already is no error. */
  void delete(Collection<String> paths);

  /** A name that is the same for every spelling of one file's path. */
  String identity(String path);

  @Override
  default void close() {}
}
