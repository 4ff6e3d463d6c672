package dev.pintail.model.file;

import dev.pintail.model.FileId;
import dev.pintail.model.Snapshot;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * A file that lists the deleted positions of one data file.
 *
 * @param isVector whether it is a Puffin deletion vector, and not Parquet
 * @param lastSnapshot the newest stamp in the file, if the catalog has it
 */
public record DeleteFile(
    FileId id,
    FileId dataFileId,
    StoredFile stored,
    boolean isVector,
    long begin,
    long end,
    @Nullable Long lastSnapshot,
    long count)
    implements Serializable {
  /** A new Parquet file of committed deletions. */
  public static DeleteFile stamped(FileId dataFile, StoredFile file, Deletions all, long end) {
    // DuckDB records no last stamp for the deletes of flushed rows.
    Long last = dataFile.isCommitted() ? (Long) all.lastStamp() : null;
    return new DeleteFile(
        FileId.NONE, dataFile, file, false, all.firstStamp(), end, last, all.count());
  }

  public DeleteFile withStored(StoredFile file) {
    return new DeleteFile(id, dataFileId, file, isVector, begin, end, lastSnapshot, count);
  }

  public boolean isVisibleAt(long snapshot) {
    return Snapshot.isVisible(begin, end, snapshot);
  }
}
