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
  public DeleteFile withStored(StoredFile file) {
    return new DeleteFile(id, dataFileId, file, isVector, begin, end, lastSnapshot, count);
  }

  public boolean isVisibleAt(long snapshot) {
    return Snapshot.isVisible(begin, end, snapshot);
  }
}
