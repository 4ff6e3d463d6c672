package dev.pintail.bridge.internal.view;

import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.model.Table;
import dev.pintail.scan.LakeReader;

/** The log of a published table, as it was when it was opened. */
public interface Publication {
  /** The numbers in the log of the newest version before a commit, and after it. */
  record Span(long before, long after) {
    /**
     * Whether a commit of this span could still write, once another has left the log at its own.
     */
    public boolean mayFollow(Span other) {
      return before <= other.after && other.after < after;
    }
  }

  /** The snapshot of the lake that the newest version shows; -1 if there is none. */
  long snapshotId();

  /**
   * Prepares a new version, unless the newest shows the table as the reader has it. Readers see
   * nothing yet.
   */
  TableView add(LakeReader reader, Table table);

  /** That of the next {@link #commit}. */
  Span span();

  /**
   * Shows the prepared versions to readers. It never replaces a version.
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
