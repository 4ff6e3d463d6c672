package dev.pintail.model.file;

import dev.pintail.model.FileId;
import dev.pintail.model.MappingId;
import dev.pintail.model.PartitionId;
import dev.pintail.model.Snapshot;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * A Parquet file of a table.
 *
 * @param end {@link Snapshot#NEVER} while the file is in use
 * @param lastSnapshot the newest snapshot that wrote any of its rows. If that is after {@code
 *     begin}, the file says for each row which one did
 * @param rowIdStart the id of the first row, unless the file holds its rows' ids
 */
public record DataFile(
    FileId id,
    StoredFile stored,
    long begin,
    long end,
    long lastSnapshot,
    long recordCount,
    @Nullable Long rowIdStart,
    @Nullable PartitionId partitionId,
    @Nullable MappingId mappingId)
    implements Serializable {
  /** A file that is read on its own, as part of no table. */
  public static DataFile alone(StoredFile stored, long recordCount) {
    return new DataFile(FileId.NONE, stored, 0, Snapshot.NEVER, 0, recordCount, null, null, null);
  }

  public String path() {
    return stored.path();
  }

  public boolean isVisibleAt(long snapshot) {
    return Snapshot.isVisible(begin, end, snapshot);
  }

  public DataFile unpartitioned() {
    return new DataFile(
        id, stored, begin, end, lastSnapshot, recordCount, rowIdStart, null, mappingId);
  }

  public DataFile withStored(StoredFile file) {
    return new DataFile(
        id, file, begin, end, lastSnapshot, recordCount, rowIdStart, partitionId, mappingId);
  }

  public DataFile endedAt(long snapshot) {
    return new DataFile(
        id, stored, begin, snapshot, lastSnapshot, recordCount, rowIdStart, partitionId, mappingId);
  }
}
