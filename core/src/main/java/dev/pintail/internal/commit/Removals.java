package dev.pintail.internal.commit;

import dev.pintail.internal.catalog.Catalog;
import dev.pintail.internal.catalog.connection.Writes;
import dev.pintail.internal.catalog.store.FileStore;
import dev.pintail.internal.catalog.store.InlinedDeletionStore;
import dev.pintail.internal.catalog.store.InlinedStore;
import dev.pintail.internal.transaction.TableChanges;
import dev.pintail.model.FileId;
import dev.pintail.model.Snapshot;
import dev.pintail.model.Table;
import dev.pintail.model.TableId;
import dev.pintail.model.file.DataFile;
import dev.pintail.model.file.DeleteFile;
import dev.pintail.model.file.StoredFile;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Writes a commit's deletes from one table, and retires what its maintenance has replaced. */
record Removals(Catalog catalog, TableCommit commit, Attempt attempt) {
  /** A flush has moved what was there at the {@code base} snapshot. */
  void write(long base, StampedDeletes stamped) {
    TableChanges changes = commit.changes;
    TableId table = commit.table.id();
    Writes writes = attempt.writes;
    InlinedStore inlined = catalog.inlined();
    writeDeleteFiles(stamped);
    changes.endedRows.forEach(
        (source, keys) -> inlined.end(writes, source, keys, attempt.snapshotId));
    changes.flushedTables.forEach(source -> inlined.removeRowsUpTo(writes, source, base));
    if (!changes.flushedDeletions.isEmpty()) {
      InlinedDeletionStore.removeUpTo(writes, table, base);
    }
    if (!changes.inlinedDeletes.isEmpty()) {
      InlinedDeletionStore.insert(
          attempt.session, writes, table, changes.inlinedDeletes, attempt.snapshotId);
    }
    forgetMergedFiles();
    endRewrittenFiles();
  }

  private void writeDeleteFiles(StampedDeletes stamped) {
    Map<FileId, DeleteFile> files = new LinkedHashMap<>(commit.changes.flushedDeleteFiles);
    files.keySet().removeAll(expiredAmong(files.keySet()));
    List<FileId> emptied = new ArrayList<>();
    commit.changes.preparedDeletes.forEach(
        (id, deletes) -> {
          StoredFile plain = deletes.plain();
          if (plain != null) {
            files.put(id, plainFile(id, plain));
          } else if (deletes.needsStamps()) {
            files.put(id, stamped.fileFor(id));
          } else if (id.isCommitted()) {
            emptied.add(id);
          }
        });
    Table committed = attempt.withFinalIds(commit.table);
    files.forEach(
        (id, file) -> {
          FileId newId = new FileId(attempt.newFileId());
          FileStore.insertDeleteFile(attempt.writes, committed, newId, attempt.finalId(id), file);
          attempt.files.add(file.stored());
        });
    forgetDeleteFilesOf(files.keySet());
    FileStore.endDataFiles(attempt.writes, emptied, attempt.snapshotId);
  }

  /** Expiry makes no snapshot, so a layout may still list the ended files that it has removed. */
  private Set<FileId> expiredAmong(Set<FileId> dataFiles) {
    Set<FileId> ended = new HashSet<>();
    for (FileId id : dataFiles) {
      if (id.isCommitted() && commit.layout().findFile(id).orElseThrow().end() != Snapshot.NEVER) {
        ended.add(id);
      }
    }
    if (!ended.isEmpty()) {
      ended.removeAll(FileStore.endedDataFiles(attempt.session, commit.table.id()));
    }
    return ended;
  }

  private DeleteFile plainFile(FileId id, StoredFile file) {
    long count = commit.changes.deletedFrom(id).getLongCardinality();
    return new DeleteFile(
        FileId.NONE, id, file, false, attempt.snapshotId, Snapshot.NEVER, null, count);
  }

  /** What rivals have deleted from them has been carried over. */
  private void forgetMergedFiles() {
    Map<FileId, String> paths = new TreeMap<>();
    Set<FileId> added = new HashSet<>();
    List<FileId> withInlinedDeletions = new ArrayList<>();
    for (FileId id : commit.changes.mergedFiles) {
      DataFile file = commit.layout().findFile(id).orElseThrow();
      paths.put(id, file.path());
      if (file.mappingId() != null) {
        added.add(id);
      }
      if (!commit.layout().inlinedDeletionsOf(id).isEmpty()) {
        withInlinedDeletions.add(id);
      }
    }
    if (!paths.isEmpty()) {
      FileStore.removeDataFiles(attempt.writes, paths, added, catalog.dataPath(), catalog.namer());
      forgetDeleteFilesOf(paths.keySet());
      InlinedDeletionStore.removeOf(attempt.writes, commit.table.id(), withInlinedDeletions);
    }
  }

  private void endRewrittenFiles() {
    List<FileId> dataFiles = new ArrayList<>();
    List<FileId> deleteFiles = new ArrayList<>();
    for (FileId id : commit.changes.rewrittenFiles) {
      // A rival may have ended it, by deleting its last rows.
      if (commit.layout().findFile(id).orElseThrow().end() == Snapshot.NEVER) {
        dataFiles.add(id);
        commit
            .layout()
            .deleteFilesAt(id, attempt.head.id())
            .forEach(old -> deleteFiles.add(old.id()));
      }
    }
    FileStore.endDataFiles(attempt.writes, dataFiles, attempt.snapshotId);
    FileStore.endDeleteFiles(attempt.writes, deleteFiles, attempt.snapshotId);
  }

  private void forgetDeleteFilesOf(Set<FileId> dataFiles) {
    Map<FileId, String> paths = new TreeMap<>();
    dataFiles.stream()
        .filter(FileId::isCommitted)
        .flatMap(id -> commit.layout().deleteFilesOf(id).stream())
        .forEach(old -> paths.put(old.id(), old.stored().path()));
    FileStore.removeDeleteFiles(attempt.writes, paths, catalog.dataPath());
  }
}
