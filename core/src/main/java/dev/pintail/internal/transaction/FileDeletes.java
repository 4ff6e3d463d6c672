package dev.pintail.internal.transaction;

import dev.pintail.internal.catalog.store.FileStore;
import dev.pintail.internal.commit.Attempt;
import dev.pintail.model.FileId;
import dev.pintail.model.Snapshot;
import dev.pintail.model.Table;
import dev.pintail.model.file.DataFile;
import dev.pintail.model.file.DeleteFile;
import dev.pintail.model.file.Deletions;
import dev.pintail.model.file.StoredFile;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * Turns a transaction's deleted positions in one table into delete files, or into the end of whole
 * data files.
 */
public record FileDeletes(ChangeLog log, Table table, TableChanges changes) {
  /** Whether no row of the file is left. */
  public boolean empties(FileId dataFileId) {
    PreparedDeletes deletes = changes.preparedDeletes.get(dataFileId);
    return deletes != null && deletes.emptied();
  }

  /** Whether rows that other transactions can see are deleted. */
  public boolean touchesCommittedRows() {
    Set<FileId> files = changes.fileDeletes.keySet();
    return files.stream().anyMatch(FileId::isCommitted)
        || changes.newFiles.stream()
            .anyMatch(
                added ->
                    added.origin() == NewFile.Origin.FLUSH && files.contains(added.file().id()));
  }

  public void write(Attempt attempt) {
    Table committed = attempt.withFinalIds(table);
    Map<FileId, DeleteFile> files = new LinkedHashMap<>(changes.flushedDeleteFiles);
    long now = attempt.snapshotId;
    List<FileId> emptied = new ArrayList<>();
    changes.preparedDeletes.forEach(
        (id, deletes) -> {
          if (!deletes.emptied()) {
            files.put(id, deleteFile(deletes, now));
          } else if (id.isCommitted()) {
            emptied.add(id);
          }
        });
    Map<FileId, String> replaced = new TreeMap<>();
    files.forEach(
        (id, file) -> {
          log.committedLayout(table)
              .deleteFilesOf(id)
              .forEach(old -> replaced.put(old.id(), old.stored().path()));
          FileId newId = new FileId(attempt.newFileId());
          FileStore.insertDeleteFile(attempt.writes, committed, newId, attempt.finalId(id), file);
          attempt.files.add(file.stored());
        });
    FileStore.removeDeleteFiles(attempt.writes, replaced, log.catalog.dataPath());
    FileStore.endDataFiles(attempt.writes, emptied, now);
  }

  private DeleteFile deleteFile(PreparedDeletes deletes, long now) {
    DataFile file = deletes.file();
    Deletions all = deletes.earlier().plus(Deletions.of(now, changes.deletedFrom(file.id())));
    StoredFile plain = deletes.plain();
    // The stamps are the real snapshot id, which is known only now.
    return new DeleteFile(
        FileId.NONE,
        file.id(),
        plain != null
            ? plain
            : deletes.codec().write(log.newDeleteFile(table), file.path(), all, true),
        false,
        all.firstStamp(),
        Snapshot.NEVER,
        plain != null ? null : (Long) now,
        all.count());
  }
}
