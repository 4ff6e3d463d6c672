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
import dev.pintail.model.file.InternalColumns;
import dev.pintail.model.file.NameMapping;
import dev.pintail.model.file.StoredFile;
import dev.pintail.model.file.TableLayout;
import dev.pintail.scan.DeleteFileCodec;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** What one transaction has done to the rows and files of one table. */
public final class TableChanges {
  public final List<NewFile> newFiles = new ArrayList<>();

  /** Rows to inline, which always have the table's current columns. */
  public final List<InlinedRow> newRows = new ArrayList<>();

  /** Positions to put in delete files, by data file id. */
  public final Map<FileId, RoaringBitmap> fileDeletes = new TreeMap<>();

  /** Delete files for {@link #fileDeletes} that are written already, by data file id. */
  final Map<FileId, FileDeletes.Plain> plainDeleteFiles = new HashMap<>();

  /** Positions to put in the catalog, by data file id. */
  public final Map<FileId, RoaringBitmap> inlinedDeletes = new TreeMap<>();

  /** Inlined rows to end, by the name of their inlined table. */
  public final Map<String, Set<InlinedRow.Key>> endedRows = new TreeMap<>();

  public final Set<String> flushedTables = new TreeSet<>();

  /** The files whose inlined deletions were flushed. */
  public final Set<FileId> flushedDeletions = new TreeSet<>();

  /** Delete files from a flush, by data file id. Each replaces all that its data file had. */
  final Map<FileId, DeleteFile> flushedDeleteFiles = new LinkedHashMap<>();

  public final Set<FileId> mergedFiles = new TreeSet<>();
  public final Set<FileId> rewrittenFiles = new TreeSet<>();

  /** Set even if nothing matched: the transaction relies on there being no such row. */
  public boolean triedToDelete;

  /** The transaction relies on rows that it leaves alone. */
  public boolean dependsOnAllRows;

  /** The id that a commit has given to each new row, or to the first of each new file. */
  public final NavigableMap<Long, Long> finalRowIds = new TreeMap<>();

  public @Nullable DeleteFileCodec codec;
  public long nextProvisionalRowId = InternalColumns.FIRST_PROVISIONAL_ROW_ID;

  public Stream<StoredFile> writtenFiles() {
    return Stream.of(
            newFiles.stream().map(added -> added.file().stored()),
            plainDeleteFiles.values().stream().map(FileDeletes.Plain::file),
            flushedDeleteFiles.values().stream().map(DeleteFile::stored))
        .flatMap(files -> files);
  }

  boolean changesExistingRows() {
    return !fileDeletes.isEmpty() || !inlinedDeletes.isEmpty() || !endedRows.isEmpty();
  }

  boolean changesLayout() {
    return !flushedTables.isEmpty()
        || !flushedDeletions.isEmpty()
        || !mergedFiles.isEmpty()
        || !rewrittenFiles.isEmpty();
  }

  public boolean isEmpty() {
    return newFiles.isEmpty() && newRows.isEmpty() && !changesExistingRows() && !changesLayout();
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
    if (!mergedFiles.isEmpty() || !rewrittenFiles.isEmpty()) {
      files.replaceAll(
          file ->
              mergedFiles.contains(file.id()) || rewrittenFiles.contains(file.id())
                  ? file.endedAt(Snapshot.PENDING)
                  : file);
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
    return new TableLayout(
        base.loadedAt(),
        base.generation(),
        files,
        deleteFiles,
        deletions,
        inlinedTables(base, table),
        mappings);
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
