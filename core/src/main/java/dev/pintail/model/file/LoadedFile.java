package dev.pintail.model.file;

import org.jspecify.annotations.Nullable;

/**
 * What a table remembers of the content that a path had when it was last loaded.
 *
 * @param content null if only the hash was recorded
 * @param rowIds the rows that the file has inserted; null if they are not known
 * @param updatedOthers whether an upsert has also put its values into rows that are not its own
 * @param rowIdLimit above the id of every row that the table had after the load
 */
public record LoadedFile(
    String path,
    String sha256,
    @Nullable Content content,
    @Nullable RowIds rowIds,
    boolean updatedOthers,
    long rowIdLimit) {
  /** No file has this hash. */
  private static final String PARTLY_REVERTED = "reverted";

  /** {@code rowDigest} is of the cells, so it does not depend on compression or line ends. */
  public record Content(long bytes, long rows, String rowDigest) {}

  public LoadedFile movedTo(String newPath) {
    return new LoadedFile(newPath, sha256, content, rowIds, updatedOthers, rowIdLimit);
  }

  public LoadedFile withRows(@Nullable RowIds ids, long limit) {
    return new LoadedFile(path, sha256, content, ids, updatedOthers, limit);
  }

  /** For when the table has lost one load of the file and kept a later one. */
  public LoadedFile partlyReverted() {
    return new LoadedFile(path, PARTLY_REVERTED, null, rowIds, updatedOthers, rowIdLimit);
  }

  public boolean isPartlyReverted() {
    return sha256.equals(PARTLY_REVERTED);
  }
}
