package dev.pintail.internal.maintenance;

import dev.pintail.internal.transaction.LakeChange;
import dev.pintail.internal.transaction.LayoutEditor;
import dev.pintail.maintenance.JobRunner;
import dev.pintail.model.FileId;
import dev.pintail.model.Snapshot;
import dev.pintail.model.file.DataFile;
import dev.pintail.model.file.DeleteFile;
import dev.pintail.model.file.Deletions;
import dev.pintail.model.file.InlinedRow;
import dev.pintail.model.file.InlinedTable;
import dev.pintail.model.file.StoredFile;
import dev.pintail.model.file.TableLayout;
import dev.pintail.model.file.WriteSpec;
import dev.pintail.model.value.ValueSizes;
import dev.pintail.scan.DeleteFileCodec;
import dev.pintail.scan.RowSelection;
import dev.pintail.scan.ScanPlan;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Moves a table's inlined rows and deletions to files, with all their history. */
final class Flush {
  /** The rows of a job may have to be in memory together. */
  private static final long MAX_JOB_BYTES =
      Math.min(256 << 20, Runtime.getRuntime().maxMemory() / 8);

  private final TableJobs jobs;
  private final JobRunner runner;
  private final LayoutEditor editor;
  private final long snapshot;

  Flush(TableJobs jobs) {
    this.jobs = jobs;
    this.runner = jobs.runner();
    this.editor = jobs.editor();
    this.snapshot = jobs.transaction().snapshot().id();
  }

  /** Returns how many rows were moved. */
  long run() {
    TableLayout layout = jobs.transaction().layout(jobs.table());
    long flushed = 0;
    for (InlinedTable source : layout.inlinedTables()) {
      List<InlinedRow> rows =
          source.rows().stream().filter(row -> row.begin() <= snapshot).toList();
      if (!rows.isEmpty()) {
        flushRows(source, rows);
        flushed += rows.size();
      }
    }
    flushDeletions(layout);
    if (layout.inlinedTables().size() > 1 || flushed > 0) {
      editor.log().add(new LakeChange.RetireInlinedTables());
    }
    return flushed;
  }

  private void flushRows(InlinedTable source, List<InlinedRow> rows) {
    WriteSpec spec =
        jobs.spec(
            jobs.table().directory(),
            source.columns(),
            TableJobs.WITH_HISTORY,
            editor.history().partitioningAt(source.definedAt()),
            false);
    List<InlinedRow> ordered = new ArrayList<>(rows);
    ordered.sort(Comparator.comparingLong(InlinedRow::rowId).thenComparingLong(InlinedRow::begin));
    Batches.of(ordered, Integer.MAX_VALUE, MAX_JOB_BYTES, row -> ValueSizes.of(row.values()))
        .forEach(batch -> flushBatch(source, spec, List.copyOf(batch)));
  }

  private void flushBatch(InlinedTable source, WriteSpec spec, List<InlinedRow> rows) {
    ScanPlan plan =
        new ScanPlan(source.columns(), RowSelection.writtenUpTo(snapshot), List.of(), rows);
    List<DataFile> files =
        editor.flushRows(source, spec, runner.run(List.of(new JobRunner.Job(plan, spec))).get(0));

    Map<InlinedRow.Key, Long> ends = endsOf(rows, snapshot);
    for (DataFile file : ends.isEmpty() ? List.<DataFile>of() : files) {
      editor.replaceDeletes(
          file, deletionsIn(file.stored(), ends, runner), Snapshot.NEVER, runner.deleteFiles());
    }
  }

  /** The snapshot that ended each of the rows that a snapshot sees as ended. */
  static Map<InlinedRow.Key, Long> endsOf(List<InlinedRow> rows, long snapshot) {
    Map<InlinedRow.Key, Long> ends = new HashMap<>();
    rows.stream()
        .filter(row -> Snapshot.hasHappened(row.end(), snapshot))
        .forEach(row -> ends.put(row.key(), row.end()));
    return ends;
  }

  /** Partitioning and sorting decide where a row lands, so this asks the file. */
  static Deletions deletionsIn(StoredFile file, Map<InlinedRow.Key, Long> ends, JobRunner runner) {
    List<InlinedRow.Key> keys = runner.rowKeys(file);
    Deletions.Builder deletions = new Deletions.Builder();
    for (int position = 0; position < keys.size(); position++) {
      Long end = ends.get(keys.get(position));
      if (end != null) {
        deletions.add(end, position);
      }
    }
    return deletions.build();
  }

  private void flushDeletions(TableLayout layout) {
    Set<FileId> flushed = new TreeSet<>();
    Map<FileId, DataFile> files =
        layout.inlinedDeletions().isEmpty() ? Map.of() : layout.filesById();
    DeleteFileCodec codec = runner.deleteFiles();
    for (FileId id : new TreeSet<>(layout.inlinedDeletions().keySet())) {
      Deletions inlined = layout.inlinedDeletionsOf(id).stamped(stamp -> stamp <= snapshot);
      DataFile file = files.get(id);
      if (!inlined.isEmpty() && file != null) {
        flushed.add(id);
        // A file that has ended keeps its deletes too, for the snapshots that still see it.
        List<DeleteFile> existing = layout.deleteFilesOf(id);
        editor.log().requireIntact(existing);
        long end = existing.stream().mapToLong(DeleteFile::end).reduce(file.end(), Math::max);
        editor.replaceDeletes(file, codec.readAll(existing).plus(inlined), end, codec);
      }
    }
    if (!flushed.isEmpty()) {
      editor.flushDeletions(flushed);
    }
  }
}
