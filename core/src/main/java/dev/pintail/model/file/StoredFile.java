package dev.pintail.model.file;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * A file in storage.
 *
 * @param encryptionKey in Base64, for a file of an encrypted lake
 * @param checksum known for a file that was just written, and looked up only to check one
 */
public record StoredFile(
    String path,
    long size,
    @Nullable Long footerSize,
    @Nullable String encryptionKey,
    @Nullable Checksum checksum)
    implements Serializable {
  public StoredFile(
      String path, long size, @Nullable Long footerSize, @Nullable String encryptionKey) {
    this(path, size, footerSize, encryptionKey, null);
  }

  public StoredFile withChecksum(@Nullable Checksum known) {
    return new StoredFile(path, size, footerSize, encryptionKey, known);
  }

  @Override
  public String toString() {
    return path;
  }
}
