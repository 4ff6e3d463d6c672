package dev.pintail.internal.catalog.embedded;

import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import java.nio.file.Files;
import java.nio.file.Path;

/** What this user may do with the file of an embedded catalog. */
final class FileAccess {
  private FileAccess() {}

  /** A database keeps its log beside it, so the folder counts too. */
  static boolean mayChange(Path database) {
    Path folder = database.getParent();
    return Files.isWritable(database) && (folder == null || Files.isWritable(folder));
  }

  static LakeException readOnly(String catalog) {
    return new LakeException(
        ErrorCode.READ_ONLY,
        "The catalog %s is read-only: this user cannot write to the file or to its folder."
            .formatted(catalog));
  }
}
