package dev.pintail.internal.transaction;

import dev.pintail.internal.catalog.store.FileStore;
import dev.pintail.internal.catalog.store.TableHistory;
import dev.pintail.model.FileId;
import dev.pintail.model.PartitionId;
import dev.pintail.model.Snapshot;
import dev.pintail.model.Table;
import dev.pintail.model.file.DataFile;
import dev.pintail.model.file.DeleteFile;
import dev.pintail.model.file.Deletions;
import dev.pintail.model.file.FileNamer;
import dev.pintail.model.file.InlinedTable;
import dev.pintail.model.file.InternalColumns;
import dev.pintail.model.file.StoredFile;
import dev.pintail.model.file.WriteSpec;
import dev.pintail.model.file.WrittenFile;
import dev.pintail.scan.DeleteFileCodec;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * Records how maintenance has moved the rows of one table. No snapshot sees other rows afterwards.
 */
public final class LayoutEditor {
  private final Workspace workspace;
  private final Table table;

  public LayoutEditor(Workspace workspace, Table table) {
    this.workspace = workspace;
    this.table = table;
  }

  public FileNamer namer() {
    return workspace.catalog.namer();
  }

  public FileChecks checks() {
    return new FileChecks(workspace);
  }

  public TableHistory history() {
    return workspace.catalog.read(session -> TableHistory.read(session, table.id()));
  }

  /** By data file id. */
  public Map<FileId, List<@Nullable String>> partitionValues() {
    return workspace.catalog.read(session -> FileStore.partitionValues(session, table.id(), 0));
  }

  /** Has the commit unregister the inlined tables that are empty and superseded. */
  public void retireInlinedTables() {
    workspace.modify();
    workspace.retiresInlinedTables = true;
  }

  /**
   * Replaces the committed rows of an inlined table by files, which it returns. Deletes of the rows
   * must follow.
   */
  public List<DataFile> flushRows(InlinedTable source, WriteSpec spec, List<WrittenFile> files) {
    TableChanges changes = workspace.change(table.id());
    changes.flushedTables.add(source.name());
    changes.endedRows.remove(source.name());
    return files.stream()
        .map(
            file ->
                addWithHistory(
                    changes,
                    NewFile.Origin.FLUSH,
                    file,
                    spec,
                    spec.partitioning().idForFiles(),
                    file.least(InternalColumns.ROW_ID)))
        .toList();
  }

  /**
   * Writes one delete file that takes the place of all that a data file has. Deletions of this
   * transaction stay pending.
   */
  public void replaceDeletes(DataFile file, Deletions deletions, long end, DeleteFileCodec codec) {
    TableChanges changes = workspace.change(table.id());
    changes.codec = codec;
    RoaringBitmap pending = deletions.stamped(stamp -> stamp == Snapshot.PENDING).positions();
    if (!pending.isEmpty()) {
      changes.fileDeletes.merge(
          file.id(), pending, (earlier, more) -> RoaringBitmap.or(earlier, more));
    }
    Deletions committed = deletions.stamped(stamp -> stamp != Snapshot.PENDING);
    if (!committed.isEmpty()) {
      String path = namer().newDeleteFile(table.directory());
      workspace.ownFiles.add(path);
      StoredFile stored = codec.write(path, file.path(), committed, true);
      // DuckDB records no last stamp for the deletes of flushed rows.
      changes.flushedDeleteFiles.put(
          file.id(),
          new DeleteFile(
              new FileId(workspace.provisionalId()),
              file.id(),
              stored,
              false,
              committed.firstStamp(),
              end,
              !file.id().isCommitted() ? null : (Long) committed.lastStamp(),
              committed.count()));
    }
  }

  /**
   * Clears the committed inlined deletions of these data files, which must be all that have any.
   */
  public void flushDeletions(Set<FileId> dataFileIds) {
    workspace.change(table.id()).flushedDeletions.addAll(dataFileIds);
  }

  /** Replaces files that have no deletes, at every snapshot. */
  public void merge(List<DataFile> sources, WriteSpec spec, List<WrittenFile> outputs) {
    TableChanges changes = workspace.change(table.id());
    sources.forEach(source -> changes.mergedFiles.add(source.id()));
    Long rowIdStart =
        spec.internalColumns().contains(InternalColumns.ROW_ID)
            ? null
            : sources.get(0).rowIdStart();
    outputs.forEach(
        file ->
            addWithHistory(
                changes,
                NewFile.Origin.MERGE,
                file,
                spec,
                sources.get(0).partitionId(),
                rowIdStart));
  }

  /** Ends files, and begins files with their live rows. */
  public void rewrite(List<DataFile> sources, WriteSpec spec, List<WrittenFile> outputs) {
    rewrite(sources, spec, outputs, sources.get(0).partitionId());
  }

  /** The same, for new files of the given partitioning. */
  public void rewrite(
      List<DataFile> sources,
      WriteSpec spec,
      List<WrittenFile> outputs,
      @Nullable PartitionId partitionId) {
    TableChanges changes = workspace.change(table.id());
    sources.forEach(source -> changes.rewrittenFiles.add(source.id()));
    outputs.forEach(
        file ->
            workspace.addFile(
                changes,
                NewFile.Origin.REWRITE,
                file,
                spec.columns(),
                partitionId,
                Snapshot.PENDING,
                Snapshot.PENDING,
                null));
  }

  private DataFile addWithHistory(
      TableChanges changes,
      NewFile.Origin origin,
      WrittenFile file,
      WriteSpec spec,
      @Nullable PartitionId partitionId,
      @Nullable Long rowIdStart) {
    return workspace.addFile(
        changes,
        origin,
        file,
        spec.columns(),
        partitionId,
        file.least(InternalColumns.SNAPSHOT_ID),
        file.greatest(InternalColumns.SNAPSHOT_ID),
        rowIdStart);
  }
}
