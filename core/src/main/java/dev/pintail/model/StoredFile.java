package dev.pintail.model;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * A file in storage.
 *
 * @param encryptionKey in Base64, for a file of an encrypted lake
 */
public record StoredFile(
    String path, long size, @Nullable Long footerSize, @Nullable String encryptionKey)
    implements Serializable {
  @Override
  public String toString() {
    return path;
  }
}
