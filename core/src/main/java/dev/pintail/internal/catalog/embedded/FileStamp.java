package dev.pintail.internal.catalog.embedded;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The state of a file. */
record FileStamp(boolean exists, @Nullable Object key, long size, Instant modified) {
  static FileStamp of(Path path) {
    try {
      BasicFileAttributes file = Files.readAttributes(path, BasicFileAttributes.class);
      return new FileStamp(true, file.fileKey(), file.size(), file.lastModifiedTime().toInstant());
    } catch (IOException missing) {
      return new FileStamp(false, null, 0, Instant.EPOCH);
    }
  }

  boolean isSameFile(FileStamp other) {
    return exists == other.exists && Objects.equals(key, other.key);
  }
}
