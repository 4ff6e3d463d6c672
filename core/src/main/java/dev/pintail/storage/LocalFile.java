package dev.pintail.storage;

import java.nio.file.Path;
import java.util.List;

/**
 * A stored file on the local disk. Of a remote one, only the parts that have been fetched are
 * there, and the rest reads as zeros.
 */
public interface LocalFile extends AutoCloseable {
  /** Some bytes of a file. */
  record Range(long offset, long length) {}

  Path path();

  /** Makes sure that these bytes are there. */
  default void fetch(List<Range> ranges) {}

  @Override
  default void close() {}
}
