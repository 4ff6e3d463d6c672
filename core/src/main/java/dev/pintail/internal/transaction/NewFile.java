package dev.pintail.internal.transaction;

import dev.pintail.model.file.DataFile;
import dev.pintail.model.file.WrittenFile;
import java.util.Set;

/**
 * A data file that a transaction will register.
 *
 * @param file with a negative id, and a provisional first row id if it is an insert
 * @param columnIds the columns and fields that the file has
 */
public record NewFile(Origin origin, DataFile file, WrittenFile written, Set<Long> columnIds) {
  /** Why the file was written. */
  public enum Origin {
    INSERT,
    FLUSH,
    MERGE,
    REWRITE;

    /** Whether the file is dated back to its oldest row, and says which snapshot wrote each. */
    public boolean holdsHistory() {
      return this == FLUSH || this == MERGE;
    }
  }
}
