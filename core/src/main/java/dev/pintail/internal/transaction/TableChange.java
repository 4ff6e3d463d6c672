package dev.pintail.internal.transaction;

import dev.pintail.model.FileId;
import dev.pintail.model.Snapshot;
import dev.pintail.model.Table;
import dev.pintail.model.TableId;
import dev.pintail.model.file.DataFile;
import dev.pintail.model.file.DeleteFile;
import dev.pintail.model.file.InlinedRow;
import dev.pintail.model.file.LoadedFile;
import dev.pintail.model.file.Projection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** A change to the rows or files of one table. */
public sealed interface TableChange extends Change {
  TableId table();

  void applyTo(TableChanges changes);

  /** A data file to register. */
  record AddFile(TableId table, NewFile file) implements TableChange {
    @Override
    public void applyTo(TableChanges changes) {
      changes.newFiles.add(file);
    }
  }

  /** Rows to inline. */
  record AddRows(TableId table, List<InlinedRow> rows) implements TableChange {
    @Override
    public void applyTo(TableChanges changes) {
      changes.newRows.addAll(rows);
    }
  }

  /** Inlined rows to end or, if they are the transaction's own, to forget. */
  record DeleteRows(TableId table, List<InlinedRow> rows) implements TableChange {
    @Override
    public void applyTo(TableChanges changes) {
      for (InlinedRow row : rows) {
        if (row.begin() == Snapshot.PENDING) {
          changes.forgetNewRow(row.rowId());
        } else {
          changes
              .endedRows
              .computeIfAbsent(row.source(), unused -> new LinkedHashSet<>())
              .add(row.key());
        }
      }
    }
  }

  /** Deletes from a data file that stay in the catalog. */
  record DeleteInline(TableId table, FileId file, RoaringBitmap positions) implements TableChange {
    @Override
    public void applyTo(TableChanges changes) {
      changes.inlinedDeletes.computeIfAbsent(file, unused -> new RoaringBitmap()).or(positions);
    }
  }

  /** Deletes that go to a delete file. An insert's file that has no row left is forgotten. */
  record DeleteFromFile(TableId table, RoaringBitmap positions, PreparedDeletes after)
      implements TableChange {
    @Override
    public void applyTo(TableChanges changes) {
      FileId id = after.file().id();
      if (after.emptiesInsert()) {
        changes.newFiles.removeIf(added -> added.file().id().equals(id));
        changes.fileDeletes.remove(id);
        changes.preparedDeletes.remove(id);
      } else {
        changes.fileDeletes.computeIfAbsent(id, unused -> new RoaringBitmap()).or(positions);
        changes.preparedDeletes.put(id, after);
      }
    }
  }

  /** A delete has run, and changes the table even if it has found no row. */
  record TryDelete(TableId table) implements TableChange {
    @Override
    public void applyTo(TableChanges changes) {
      changes.triedToDelete = true;
    }
  }

  /** Carries the rows and files that were inserted so far over to the table's new columns. */
  record Reshape(TableId table, Table before, Table after, Projection rows) implements TableChange {
    @Override
    public void applyTo(TableChanges changes) {
      changes.settled().newRows.replaceAll(rows::apply);
      changes.newFiles.replaceAll(
          file ->
              file.origin() == NewFile.Origin.INSERT ? Retyping.carry(file, before, after) : file);
    }
  }

  /** The committed rows of an inlined table have moved to files. */
  record FlushRows(TableId table, String source) implements TableChange {
    @Override
    public void applyTo(TableChanges changes) {
      changes.flushedTables.add(source);
      changes.endedRows.remove(source);
    }
  }

  /** A delete file that takes the place of all that its data file had. */
  record ReplaceDeleteFiles(TableId table, DeleteFile file) implements TableChange {
    @Override
    public void applyTo(TableChanges changes) {
      changes.flushedDeleteFiles.put(file.dataFileId(), file);
    }
  }

  /** The committed inlined deletions of these data files have moved to delete files. */
  record FlushDeletions(TableId table, Set<FileId> files) implements TableChange {
    @Override
    public void applyTo(TableChanges changes) {
      changes.flushedDeletions.addAll(files);
    }
  }

  /** Files that others replace: at every snapshot after a merge, from now on after a rewrite. */
  record Compact(TableId table, NewFile.Origin by, List<DataFile> sources) implements TableChange {
    @Override
    public void applyTo(TableChanges changes) {
      Set<FileId> gone = by == NewFile.Origin.MERGE ? changes.mergedFiles : changes.rewrittenFiles;
      sources.forEach(source -> gone.add(source.id()));
    }
  }

  /**
   * What the table is to remember of a path; null for nothing.
   *
   * @param obsolete whether the stored loads had lost their rows before the transaction began
   */
  record SetLoad(TableId table, String path, @Nullable LoadedFile file, boolean obsolete)
      implements TableChange {
    @Override
    public void applyTo(TableChanges changes) {
      changes.loads.put(path, file);
      changes.loadsWereObsolete |= obsolete;
    }

    @Override
    public boolean isNote() {
      return file == null;
    }
  }
}
