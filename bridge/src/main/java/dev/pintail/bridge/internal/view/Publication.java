package dev.pintail.bridge.internal.view;

import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.model.Table;
import dev.pintail.scan.LakeReader;

/** The log of a published table, as it was when it was opened. */
public interface Publication {
  /** The snapshot of the lake that the newest version shows; -1 if there is none. */
  long snapshotId();

  /**
   * Prepares a new version, unless the newest shows the table as the reader has it. Readers see
   * nothing yet.
   */
  TableView add(LakeReader reader, Table table);

  /**
   * Shows the prepared versions to readers. The caller holds the lake's write lock.
   *
   * @throws LakeException with {@link ErrorCode#CONFLICT} if another was published meanwhile
   */
  void commit();

  /** The number by which readers travel to the newest version. */
  long version();

  /** The file that describes the newest version. */
  String metadataFile();

  static LakeException overtaken(String location) {
    return ErrorCode.CONFLICT.error(
        "\"%s\" was published by someone else meanwhile. Try again.", location);
  }
}
