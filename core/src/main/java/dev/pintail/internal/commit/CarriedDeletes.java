package dev.pintail.internal.commit;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.pintail.internal.transaction.NewFile;
import dev.pintail.internal.transaction.TableChanges;
import dev.pintail.model.FileId;
import dev.pintail.model.LakeException;
import dev.pintail.model.Snapshot;
import dev.pintail.model.file.DataFile;
import dev.pintail.model.file.DeleteFile;
import dev.pintail.model.file.Deletions;
import dev.pintail.model.file.InlinedRow;
import dev.pintail.model.file.InlinedTable;
import dev.pintail.model.file.Projection;
import dev.pintail.model.file.StoredFile;
import dev.pintail.scan.FileTask;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.roaringbitmap.RoaringBitmap;

/** Carries what rivals have deleted over to the files that our flush or compaction has written. */
record CarriedDeletes(Drift drift, RowFinder finder, TableChanges changes) {
  void apply() {
    carryFromFiles(changes.mergedFiles, NewFile.Origin.MERGE).forEach(this::addStamped);
    carryFromFiles(changes.rewrittenFiles, NewFile.Origin.REWRITE).forEach(this::addAtCommit);
    carryFromInlinedRows().forEach(this::addStamped);
    changes.flushedDeletions.forEach(this::flushAgain);
  }

  private Map<DataFile, Deletions> carryFromFiles(Set<FileId> sources, NewFile.Origin origin) {
    Map<FileTask, Deletions> deleted = new LinkedHashMap<>();
    for (FileId id : sources) {
      DataFile source = requireInPlace(id);
      Deletions theirs = drift.newDeletions(source);
      if (!theirs.isEmpty()) {
        deleted.put(RowFinder.without(source, drift.after(), new RoaringBitmap()), theirs);
      }
    }
    return find(new RowFinder.Sought(deleted, List.of()), origin);
  }

  private Map<DataFile, Deletions> carryFromInlinedRows() {
    List<InlinedRow> ended = new ArrayList<>();
    for (InlinedTable source : drift.before().inlinedTables()) {
      if (changes.flushedTables.contains(source.name())) {
        List<InlinedRow> now = Drift.rowsOf(drift.after(), source.name());
        if (countFlushed(now) != countFlushed(source.rows())) {
          throw movedToo();
        }
        Projection shape =
            new Projection(source.columns(), drift.table().columns(), drift.files().zone());
        now.stream()
            .filter(
                row -> row.end() != Snapshot.NEVER && row.end() > drift.base() && isFlushed(row))
            .forEach(row -> ended.add(shape.apply(row)));
      }
    }
    return find(new RowFinder.Sought(Map.of(), ended), NewFile.Origin.FLUSH);
  }

  private long countFlushed(List<InlinedRow> rows) {
    return rows.stream().filter(this::isFlushed).count();
  }

  private boolean isFlushed(InlinedRow row) {
    return row.begin() <= drift.base();
  }

  private Map<DataFile, Deletions> find(RowFinder.Sought rows, NewFile.Origin origin) {
    if (rows.isEmpty()) {
      return Map.of();
    }
    List<DataFile> outputs = changes.filesFrom(origin);
    List<FileTask> places =
        outputs.stream()
            .map(file -> RowFinder.without(file, drift.after(), committedIn(file).positions()))
            .toList();
    Map<FileId, Deletions> found =
        finder
            .find(rows, places, false)
            .orElseThrow(() -> drift.conflict("has deleted rows that cannot be followed", -1));
    return outputs.stream()
        .filter(file -> found.containsKey(file.id()))
        .collect(toMap(file -> file, file -> requireNonNull(found.get(file.id()))));
  }

  /** For a file that holds its rows' history. */
  private void addStamped(DataFile file, Deletions theirs) {
    drift.requireNone(theirs, changes.deletedFrom(file.id()));
    replaceDeleteFile(file, committedIn(file).plus(theirs), Snapshot.NEVER);
  }

  /** For a file that begins with our commit, in which the rows then never existed. */
  private void addAtCommit(DataFile file, Deletions theirs) {
    if (theirs.count() == file.recordCount()) {
      changes.newFiles.removeIf(added -> added.file().id().equals(file.id()));
    } else {
      changes.fileDeletes.put(file.id(), theirs.positions());
      MovedDeletes.prepare(drift, changes, file, Deletions.NONE);
    }
  }

  /** A rival may have replaced the delete file that our flush has taken in, or ended its file. */
  private void flushAgain(FileId id) {
    if (drift.hasExpired(id)) {
      changes.flushedDeleteFiles.remove(id);
      return;
    }
    DataFile file = requireInPlace(id);
    Deletions inlined = drift.before().inlinedDeletionsOf(id).at(drift.base());
    if (!drift.after().inlinedDeletionsOf(id).at(drift.base()).equals(inlined)) {
      throw movedToo();
    }
    DeleteFile ours = requireNonNull(changes.flushedDeleteFiles.get(id));
    if (drift.hasNewDeleteFile(id) || file.end() != ours.end()) {
      List<DeleteFile> existing = drift.after().deleteFilesOf(id);
      long end = existing.stream().mapToLong(DeleteFile::end).reduce(file.end(), Math::max);
      replaceDeleteFile(file, drift.files().readToReplace(existing).plus(inlined), end);
    }
  }

  private void replaceDeleteFile(DataFile file, Deletions all, long end) {
    StoredFile stored = drift.files().write(drift.table(), file, all, true);
    changes.flushedDeleteFiles.put(file.id(), DeleteFile.stamped(file.id(), stored, all, end));
    if (changes.fileDeletes.containsKey(file.id())) {
      MovedDeletes.prepare(drift, changes, file, all);
    }
  }

  private Deletions committedIn(DataFile output) {
    DeleteFile deletes = changes.flushedDeleteFiles.get(output.id());
    return deletes == null ? Deletions.NONE : drift.files().read(List.of(deletes));
  }

  /** A file that had ended before the transaction began stays where it is. */
  private DataFile requireInPlace(FileId id) {
    DataFile file = drift.inPlace(id);
    if (file == null) {
      throw movedToo();
    }
    return file;
  }

  private LakeException movedToo() {
    return drift.conflict("has flushed or compacted the same rows", drift.rivals().lastMove());
  }
}
