package dev.pintail.model.file;

import dev.pintail.model.FileId;
import dev.pintail.model.MappingId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Where the rows of a table are, for every unexpired snapshot up to {@code loadedAt}. Its parts
 * were read together, so they agree.
 *
 * @param generation layouts of one generation list the same files first, in the same order
 */
public record TableLayout(
    long loadedAt,
    long generation,
    List<DataFile> files,
    Map<FileId, List<DeleteFile>> deleteFiles,
    Map<FileId, Deletions> inlinedDeletions,
    List<InlinedTable> inlinedTables,
    Map<MappingId, NameMapping> mappings) {
  public static final TableLayout EMPTY =
      new TableLayout(0, 0, List.of(), Map.of(), Map.of(), List.of(), Map.of());

  /** About what it takes in memory. */
  public long heapBytes() {
    long bytes = 400L * (1 + files.size());
    for (InlinedTable table : inlinedTables) {
      bytes += table.heapBytes() + 100L * table.rows().size();
    }
    return bytes;
  }

  public List<DeleteFile> deleteFilesOf(FileId dataFileId) {
    return deleteFiles.getOrDefault(dataFileId, List.of());
  }

  public List<DeleteFile> deleteFilesAt(FileId dataFileId, long snapshot) {
    List<DeleteFile> all = deleteFilesOf(dataFileId);
    return all.isEmpty() ? all : all.stream().filter(file -> file.isVisibleAt(snapshot)).toList();
  }

  public Deletions inlinedDeletionsOf(FileId dataFileId) {
    return inlinedDeletions.getOrDefault(dataFileId, Deletions.NONE);
  }

  /**
   * How many rows of a data file are deleted, by the catalog's counts. It is exact at the newest
   * snapshot.
   */
  public long deletedCount(FileId dataFileId, long snapshot) {
    return deleteFilesAt(dataFileId, snapshot).stream().mapToLong(DeleteFile::count).sum()
        + inlinedDeletionsOf(dataFileId).at(snapshot).count();
  }

  /** For a committed layout, whose files are in the order of their ids. */
  public Optional<DataFile> findFile(FileId id) {
    int low = 0;
    for (int high = files.size(); low < high; ) {
      int middle = (low + high) >>> 1;
      if (files.get(middle).id().value() < id.value()) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low < files.size() && files.get(low).id().equals(id)
        ? Optional.of(files.get(low))
        : Optional.empty();
  }

  public Map<FileId, DataFile> filesById() {
    Map<FileId, DataFile> byId = new HashMap<>();
    files.forEach(file -> byId.put(file.id(), file));
    return byId;
  }
}
