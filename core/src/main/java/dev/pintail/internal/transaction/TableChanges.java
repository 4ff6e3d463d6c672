package dev.pintail.internal.transaction;

import static java.util.Objects.requireNonNull;

import dev.pintail.model.FileId;
import dev.pintail.model.MappingId;
import dev.pintail.model.Snapshot;
import dev.pintail.model.Table;
import dev.pintail.model.file.DataFile;
import dev.pintail.model.file.DeleteFile;
import dev.pintail.model.file.Deletions;
import dev.pintail.model.file.InlinedRow;
import dev.pintail.model.file.InlinedTable;
import dev.pintail.model.file.LoadedFile;
import dev.pintail.model.file.NameMapping;
import dev.pintail.model.file.StoredFile;
import dev.pintail.model.file.TableLayout;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * What a transaction's {@link TableChange}s to one table add up to. Others write only to a copy.
 */
public final class TableChanges {
  public final List<NewFile> newFiles = new ArrayList<>();

  /** Rows to inline, which always have the table's current columns. */
  public final List<InlinedRow> newRows = new ArrayList<>();

  /** Positions to put in delete files, by data file id. */
  public final Map<FileId, RoaringBitmap> fileDeletes = new TreeMap<>();

  /** It has the keys of {@link #fileDeletes}. */
  public final Map<FileId, PreparedDeletes> preparedDeletes = new TreeMap<>();

  /** Positions to put in the catalog, by data file id. */
  public final Map<FileId, RoaringBitmap> inlinedDeletes = new TreeMap<>();

  /** Inlined rows to end, by the name of their inlined table. */
  public final Map<String, Set<InlinedRow.Key>> endedRows = new TreeMap<>();

  public final Set<String> flushedTables = new TreeSet<>();

  /** The files whose inlined deletions were flushed. */
  public final Set<FileId> flushedDeletions = new TreeSet<>();

  /** Delete files of committed deletes, by data file id. Each replaces all that its file had. */
  public final Map<FileId, DeleteFile> flushedDeleteFiles = new LinkedHashMap<>();

  public final Set<FileId> mergedFiles = new TreeSet<>();
  public final Set<FileId> rewrittenFiles = new TreeSet<>();

  /** Set even if nothing matched. */
  public boolean triedToDelete;

  /** What to remember of loaded files, by path, with null for nothing. */
  public final Map<String, @Nullable LoadedFile> loads = new LinkedHashMap<>();

  boolean loadsWereObsolete;

  /** By row id: how many of {@link #newRows} there were when its version among them was deleted. */
  private final Map<Long, Integer> forgottenRows = new HashMap<>();

  /** It takes effect when {@link #settled}, so that a replay passes over the rows once. */
  void forgetNewRow(long rowId) {
    forgottenRows.put(rowId, newRows.size());
  }

  TableChanges settled() {
    if (!forgottenRows.isEmpty()) {
      List<InlinedRow> kept =
          IntStream.range(0, newRows.size())
              .filter(i -> i >= forgottenRows.getOrDefault(newRows.get(i).rowId(), 0))
              .mapToObj(newRows::get)
              .toList();
      newRows.clear();
      newRows.addAll(kept);
      forgottenRows.clear();
    }
    return this;
  }

  /** Of the changes to rows and files. It shares the bitmaps and sets within the maps. */
  public TableChanges copy() {
    TableChanges copy = new TableChanges();
    copy.newFiles.addAll(newFiles);
    copy.newRows.addAll(newRows);
    copy.fileDeletes.putAll(fileDeletes);
    copy.preparedDeletes.putAll(preparedDeletes);
    copy.inlinedDeletes.putAll(inlinedDeletes);
    copy.endedRows.putAll(endedRows);
    copy.flushedTables.addAll(flushedTables);
    copy.flushedDeletions.addAll(flushedDeletions);
    copy.flushedDeleteFiles.putAll(flushedDeleteFiles);
    copy.mergedFiles.addAll(mergedFiles);
    copy.rewrittenFiles.addAll(rewrittenFiles);
    copy.triedToDelete = triedToDelete;
    return copy;
  }

  /** Whether rows of other transactions are deleted. */
  public boolean deletesCommittedRows() {
    return deletesCommittedRowsInFiles() || !inlinedDeletes.isEmpty() || !endedRows.isEmpty();
  }

  /** The same by a delete file, or by ending a data file. */
  public boolean deletesCommittedRowsInFiles() {
    return fileDeletes.keySet().stream().anyMatch(FileId::isCommitted)
        || (!fileDeletes.isEmpty()
            && filesFrom(NewFile.Origin.FLUSH).stream()
                .anyMatch(file -> fileDeletes.containsKey(file.id())));
  }

  public boolean insertsRows() {
    return !newRows.isEmpty() || !filesFrom(NewFile.Origin.INSERT).isEmpty();
  }

  /** Whether it flushes or compacts. */
  public boolean movesRows() {
    return !flushedTables.isEmpty()
        || !flushedDeletions.isEmpty()
        || !mergedFiles.isEmpty()
        || !rewrittenFiles.isEmpty();
  }

  public List<DataFile> filesFrom(NewFile.Origin origin) {
    return newFiles.stream().filter(added -> added.origin() == origin).map(NewFile::file).toList();
  }

  public RoaringBitmap deletedFrom(FileId dataFileId) {
    return fileDeletes.getOrDefault(dataFileId, new RoaringBitmap());
  }

  /** By path: the loaded files, once these changes are laid over the stored ones. */
  public Map<String, LoadedFile> overlay(List<LoadedFile> stored) {
    Map<String, LoadedFile> files = LoadCommit.byPath(stored);
    loads.forEach((path, file) -> files.compute(path, (unused, old) -> file));
    return files;
  }

  public Stream<StoredFile> writtenFiles() {
    return Stream.of(
            newFiles.stream().map(added -> added.file().stored()),
            preparedDeletes.values().stream()
                .flatMap(deletes -> Stream.ofNullable(deletes.plain())),
            flushedDeleteFiles.values().stream().map(DeleteFile::stored))
        .flatMap(files -> files);
  }

  public boolean isEmpty() {
    return newFiles.isEmpty()
        && newRows.isEmpty()
        && fileDeletes.isEmpty()
        && inlinedDeletes.isEmpty()
        && endedRows.isEmpty()
        && !movesRows();
  }

  /**
   * The layout with these changes laid over it, so that the ordinary scan reads the transaction's
   * own writes.
   */
  public TableLayout overlay(TableLayout base, Table table, long snapshot) {
    if (isEmpty()) {
      return base;
    }
    List<DataFile> files = new ArrayList<>(base.files());
    for (Set<FileId> gone : List.of(mergedFiles, rewrittenFiles)) {
      if (!gone.isEmpty()) {
        files.replaceAll(file -> gone.contains(file.id()) ? file.endedAt(Snapshot.PENDING) : file);
      }
    }
    Map<MappingId, NameMapping> mappings = new HashMap<>(base.mappings());
    for (NewFile added : newFiles) {
      files.add(added.file());
      if (added.written().mapping() != null) {
        mappings.put(requireNonNull(added.file().mappingId()), added.written().mapping());
      }
    }
    Map<FileId, List<DeleteFile>> deleteFiles = new HashMap<>(base.deleteFiles());
    flushedDeleteFiles.forEach((id, file) -> deleteFiles.put(id, List.of(file)));
    Map<FileId, Deletions> deletions = new HashMap<>(base.inlinedDeletions());
    deletions.keySet().removeAll(flushedDeletions);
    for (Map<FileId, RoaringBitmap> pending : List.of(fileDeletes, inlinedDeletes)) {
      pending.forEach(
          (id, positions) ->
              deletions.merge(
                  id,
                  Deletions.of(Snapshot.PENDING, positions),
                  (committed, own) -> committed.at(snapshot).plus(own)));
    }
    List<InlinedTable> inlined = inlinedTables(base, table);
    return new TableLayout(
        base.loadedAt(), base.generation(), files, deleteFiles, deletions, inlined, mappings);
  }

  private List<InlinedTable> inlinedTables(TableLayout base, Table table) {
    List<InlinedTable> tables = new ArrayList<>();
    for (InlinedTable inlined : base.inlinedTables()) {
      Set<InlinedRow.Key> ended = endedRows.get(inlined.name());
      if (!flushedTables.contains(inlined.name())) {
        tables.add(
            ended == null
                ? inlined
                : inlined.withRows(
                    inlined.rows().stream()
                        .map(row -> ended.contains(row.key()) ? row.endedAt(Snapshot.PENDING) : row)
                        .toList()));
      }
    }
    tables.add(
        new InlinedTable(
            InlinedRow.UNCOMMITTED, Snapshot.PENDING, table.columns(), List.copyOf(newRows)));
    return tables;
  }
}
