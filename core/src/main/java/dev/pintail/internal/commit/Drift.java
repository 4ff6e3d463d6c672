package dev.pintail.internal.commit;

import dev.pintail.model.FileId;
import dev.pintail.model.LakeException;
import dev.pintail.model.Snapshot;
import dev.pintail.model.Table;
import dev.pintail.model.file.DataFile;
import dev.pintail.model.file.Deletions;
import dev.pintail.model.file.InlinedRow;
import dev.pintail.model.file.InlinedTable;
import dev.pintail.model.file.TableLayout;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * What rivals have done to the rows of a table, told from two layouts.
 *
 * @param before the one that the transaction has read
 * @param ours what the transaction does, for messages, such as {@code changes table "t"}
 */
record Drift(
    Table table,
    TableLayout before,
    TableLayout after,
    TableRivals rivals,
    CommitFiles files,
    String ours) {
  long base() {
    return rivals.all.base.id();
  }

  /** A delete file can be dated back, and a data file too, but their ids tell. */
  boolean isNew(FileId id) {
    return id.value() >= rivals.all.base.nextFileId();
  }

  boolean hasNewDeleteFile(FileId dataFile) {
    return after.deleteFilesOf(dataFile).stream().anyMatch(deletes -> isNew(deletes.id()));
  }

  /** Null if a merge or a rewrite has taken the file's rows elsewhere. */
  @Nullable DataFile inPlace(FileId id) {
    DataFile file = after.findFile(id).orElse(null);
    return file == null || rivals.rewrites.contains(file.end()) ? null : file;
  }

  /** Whether the file had ended at the base, and no snapshot that sees it is left. */
  boolean hasExpired(FileId id) {
    return after.findFile(id).isEmpty() && before.findFile(id).orElseThrow().end() <= base();
  }

  /** From the catalog alone. */
  boolean mayHaveNewDeletions(DataFile file) {
    Deletions inlined = after.inlinedDeletionsOf(file.id());
    return (!inlined.isEmpty() && inlined.lastStamp() > base())
        || hasNewDeleteFile(file.id())
        || wasEmptied(file);
  }

  /** The positions that are deleted from a file of the later layout, and were not at the base. */
  Deletions newDeletions(DataFile file) {
    if (!hasNewDeleteFile(file.id()) && !wasEmptied(file)) {
      return after.inlinedDeletionsOf(file.id()).stamped(stamp -> stamp > base());
    }
    Deletions all = deletionsIn(after, file.id());
    if (wasEmptied(file)) {
      int rows = Deletions.position(file.recordCount());
      all = all.plus(Deletions.of(file.end(), RoaringBitmap.bitmapOfRange(0, rows)));
    }
    // DuckDB stamps a delete with the snapshot that it had hoped for, which may be before our base.
    boolean weReadIt = before.findFile(file.id()).isPresent();
    return all.without((weReadIt ? deletionsIn(before, file.id()) : all).at(base()).positions());
  }

  Deletions deletionsIn(TableLayout layout, FileId file) {
    return files.read(layout.deleteFilesOf(file)).plus(layout.inlinedDeletionsOf(file));
  }

  /** The rows of an inlined table, of which a flush may have left none. */
  static List<InlinedRow> rowsOf(TableLayout layout, String source) {
    return layout.inlinedTables().stream()
        .filter(inlined -> inlined.name().equals(source))
        .findFirst()
        .map(InlinedTable::rows)
        .orElse(List.of());
  }

  /** Fails if a rival has deleted any of the positions. */
  void requireNone(Deletions theirs, RoaringBitmap own) {
    theirs.firstStampAmong(own).ifPresent(this::failForSameRow);
  }

  void failForSameRow(long snapshot) {
    throw conflict("has deleted or updated one of the same rows", snapshot);
  }

  LakeException conflict(String theirs, long snapshot) {
    return rivals.all.conflict(ours, theirs, snapshot);
  }

  private boolean wasEmptied(DataFile file) {
    return file.end() > base()
        && file.end() != Snapshot.NEVER
        && !rivals.rewrites.contains(file.end());
  }
}
