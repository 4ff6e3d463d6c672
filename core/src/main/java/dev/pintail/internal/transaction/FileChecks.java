package dev.pintail.internal.transaction;

import dev.pintail.internal.catalog.state.ChecksumStore;
import dev.pintail.internal.catalog.state.Checksums;
import dev.pintail.internal.storage.Integrity;
import dev.pintail.model.FileId;
import dev.pintail.model.file.DeleteFile;
import java.util.List;

/**
 * Checks files before others take their place. Damage would otherwise get a good checksum, and the
 * file that proves it would be deleted.
 */
public final class FileChecks {
  private final ChangeLog log;

  FileChecks(ChangeLog log) {
    this.log = log;
  }

  /** For an engine to check its inputs with, wherever it reads them. */
  public Checksums checksumsOf(List<FileId> fileIds) {
    return fileIds.isEmpty()
        ? new Checksums()
        : log.catalog.read(session -> ChecksumStore.read(session, fileIds));
  }

  public void requireIntact(List<DeleteFile> files) {
    Checksums checksums = checksumsOf(files.stream().map(DeleteFile::id).toList());
    Integrity.requireIntact(
        log.storage, files.stream().map(file -> checksums.attach(file).stored()).toList());
  }
}
