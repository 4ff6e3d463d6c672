package dev.pintail.internal.storage;

import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.model.file.StoredFile;

/** The errors for a file that is not what the catalog says, in whichever storage. */
public final class FileErrors {
  private FileErrors() {}

  public static LakeException missing(String path) {
    return new LakeException(
        ErrorCode.STORAGE, "Cannot read \"%s\": the file does not exist.".formatted(path));
  }

  public static LakeException wrongSize(StoredFile file) {
    return new LakeException(
        ErrorCode.CORRUPT,
        "The file \"%s\" has been truncated or replaced: it does not have the %s bytes that the catalog records."
            .formatted(file.path(), file.size()));
  }

  static LakeException damaged(StoredFile file) {
    return new LakeException(
        ErrorCode.CORRUPT,
        "The file \"%s\" is damaged: it does not match the checksum that was recorded when it was written. Restore it from a backup."
            .formatted(file.path()));
  }

  public static LakeException replaced(StoredFile file) {
    return new LakeException(
        ErrorCode.CORRUPT,
        "The file \"%s\" was replaced while it was being read.".formatted(file.path()));
  }
}
