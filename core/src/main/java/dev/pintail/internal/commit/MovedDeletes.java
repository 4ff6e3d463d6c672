package dev.pintail.internal.commit;

import dev.pintail.internal.transaction.PreparedDeletes;
import dev.pintail.internal.transaction.TableChanges;
import dev.pintail.model.FileId;
import dev.pintail.model.Snapshot;
import dev.pintail.model.file.DataFile;
import dev.pintail.model.file.DeleteFile;
import dev.pintail.model.file.Deletions;
import dev.pintail.model.file.InlinedRow;
import dev.pintail.model.file.InlinedTable;
import dev.pintail.model.file.Inlining;
import dev.pintail.model.file.Projection;
import dev.pintail.model.file.StoredFile;
import dev.pintail.scan.FileTask;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import org.roaringbitmap.RoaringBitmap;

/**
 * Unites our deletes with those of rivals, and follows the rows that their maintenance has moved.
 */
record MovedDeletes(Drift drift, RowFinder finder, Inlining inlining, TableChanges changes) {
  void apply() {
    RowFinder.Sought moved = new RowFinder.Sought(takeMovedPositions(), takeFlushedRows());
    if (moved.isEmpty()) {
      return;
    }
    if (drift.rivals().mayHaveRewrittenUpdates() && finder.findsAny(moved, deletedOnTheWay())) {
      // An update that has changed no value.
      drift.failForSameRow(drift.base());
    }
    finder
        .find(moved, places(), drift.rivals().mayHaveConfusedIds())
        .orElseThrow(
            () ->
                drift.conflict(
                    "has moved its rows, and they are no longer the same",
                    drift.rivals().lastMove()))
        .forEach(
            (id, found) -> delete(drift.after().findFile(id).orElseThrow(), found.positions()));
  }

  /** Writes what can be written of the deletes that go to a file's delete file. */
  static void prepare(Drift drift, TableChanges changes, DataFile file, Deletions earlier) {
    Function<Deletions, StoredFile> write =
        plain -> drift.files().write(drift.table(), file, plain, false);
    changes.preparedDeletes.put(
        file.id(), PreparedDeletes.of(file, earlier, changes.deletedFrom(file.id()), write));
  }

  private Map<FileTask, Deletions> takeMovedPositions() {
    Set<FileId> ids = new TreeSet<>(changes.fileDeletes.keySet());
    ids.addAll(changes.inlinedDeletes.keySet());
    ids.removeIf(id -> !id.isCommitted());
    Map<FileTask, Deletions> moved = new LinkedHashMap<>();
    for (FileId id : ids) {
      RoaringBitmap own = ownIn(id);
      drift.after().findFile(id).ifPresent(now -> drift.requireNone(drift.newDeletions(now), own));
      DataFile file = drift.inPlace(id);
      if (file == null) {
        DataFile source = drift.before().findFile(id).orElseThrow();
        moved.put(
            RowFinder.without(source, drift.before(), new RoaringBitmap()),
            Deletions.of(Snapshot.PENDING, own));
        changes.fileDeletes.remove(id);
        changes.preparedDeletes.remove(id);
        changes.inlinedDeletes.remove(id);
      } else if (changes.fileDeletes.containsKey(id) && drift.hasNewDeleteFile(id)) {
        prepare(drift, changes, file, earlierIn(id));
      }
    }
    return moved;
  }

  private List<InlinedRow> takeFlushedRows() {
    List<InlinedRow> flushed = new ArrayList<>();
    for (InlinedTable source : drift.before().inlinedTables()) {
      Set<InlinedRow.Key> ours = changes.endedRows.remove(source.name());
      if (ours == null) {
        continue;
      }
      Set<InlinedRow.Key> left = new LinkedHashSet<>();
      for (InlinedRow row : Drift.rowsOf(drift.after(), source.name())) {
        if (ours.contains(row.key()) && left.add(row.key()) && row.end() != Snapshot.NEVER) {
          drift.failForSameRow(row.end());
        }
      }
      if (!left.isEmpty()) {
        changes.endedRows.put(source.name(), left);
      }
      if (left.size() < ours.size()) {
        Projection shape =
            new Projection(source.columns(), drift.table().columns(), drift.files().zone());
        source.rows().stream()
            .filter(row -> ours.contains(row.key()) && !left.contains(row.key()))
            .forEach(row -> flushed.add(shape.apply(row).endedAt(Snapshot.PENDING)));
      }
    }
    return flushed;
  }

  /** The rows that maintenance has written since the base, and that may have been live then. */
  private List<FileTask> places() {
    List<FileTask> places = new ArrayList<>();
    for (DataFile file : drift.after().files()) {
      Long rewrite = drift.rivals().rewrites.ceiling(file.begin());
      if (drift.isNew(file.id())
          && file.end() == Snapshot.NEVER
          && (file.begin() <= drift.base()
              || (rewrite != null && rewrite <= file.lastSnapshot()))) {
        boolean wasRewritten = file.begin() > drift.base();
        RoaringBitmap others =
            drift
                .deletionsIn(drift.after(), file.id())
                .stamped(stamp -> stamp <= drift.base() || (wasRewritten && stamp == file.begin()))
                .positions();
        others.or(ownIn(file.id()));
        places.add(RowFinder.without(file, drift.after(), others));
      }
    }
    return places;
  }

  /** The rows that rivals have deleted from the files that are new since the base. */
  private List<FileTask> deletedOnTheWay() {
    List<FileTask> places = new ArrayList<>();
    for (DataFile file : drift.after().files()) {
      if (drift.isNew(file.id()) && drift.mayHaveNewDeletions(file)) {
        RoaringBitmap deleted =
            drift.newDeletions(file).stamped(stamp -> stamp != file.begin()).positions();
        if (!deleted.isEmpty()) {
          RoaringBitmap others = RoaringBitmap.flip(deleted, 0, file.recordCount());
          places.add(RowFinder.without(file, drift.after(), others));
        }
      }
    }
    return places;
  }

  private void delete(DataFile file, RoaringBitmap positions) {
    FileId id = file.id();
    drift.requireNone(drift.deletionsIn(drift.after(), id), positions);
    if (inlining.takesDeletes(id, positions.getLongCardinality())) {
      changes.inlinedDeletes.merge(id, positions, (one, other) -> RoaringBitmap.or(one, other));
    } else {
      changes.fileDeletes.put(id, RoaringBitmap.or(changes.deletedFrom(id), positions));
      prepare(drift, changes, file, earlierIn(id));
    }
  }

  private RoaringBitmap ownIn(FileId id) {
    return RoaringBitmap.or(
        changes.deletedFrom(id), changes.inlinedDeletes.getOrDefault(id, new RoaringBitmap()));
  }

  private Deletions earlierIn(FileId id) {
    DeleteFile flushed = changes.flushedDeleteFiles.get(id);
    return drift
        .files()
        .readToReplace(flushed != null ? List.of(flushed) : drift.after().deleteFilesOf(id));
  }
}
