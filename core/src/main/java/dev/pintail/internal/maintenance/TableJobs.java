package dev.pintail.internal.maintenance;

import dev.pintail.internal.catalog.state.Checksums;
import dev.pintail.internal.scan.ScanPlanner;
import dev.pintail.internal.transaction.LayoutEditor;
import dev.pintail.maintenance.JobRunner;
import dev.pintail.model.Column;
import dev.pintail.model.FileId;
import dev.pintail.model.PartitionSpec;
import dev.pintail.model.SortKey;
import dev.pintail.model.Table;
import dev.pintail.model.file.DataFile;
import dev.pintail.model.file.InternalColumns;
import dev.pintail.model.file.TableLayout;
import dev.pintail.model.file.WriteSpec;
import dev.pintail.model.file.WrittenFile;
import dev.pintail.scan.FileTask;
import dev.pintail.scan.RowSelection;
import dev.pintail.scan.ScanPlan;
import dev.pintail.transaction.Transaction;
import java.util.ArrayList;
import java.util.List;

/** Runs the maintenance jobs of one table, in one transaction. */
public record TableJobs(Transaction transaction, Table table, JobRunner runner) {
  static final List<Column> WITH_HISTORY =
      List.of(InternalColumns.ROW_ID, InternalColumns.SNAPSHOT_ID);

  public static TableJobs of(Transaction transaction, Table table, JobRunner runner) {
    transaction.useFiles(runner);
    String schema = transaction.definitions().schemaName(table.schemaId());
    return new TableJobs(transaction, table, runner.inSchema(schema));
  }

  /** Returns how many rows were moved. */
  public long flush() {
    return table.isCommitted() && transaction.options().compacts(table) ? new Flush(this).run() : 0;
  }

  /** Rewrites files of a former partitioning under the current one. Rows keep their ids. */
  void repartition(List<DataFile> files) {
    if (files.isEmpty()) {
      return;
    }
    List<Column> rowId = List.of(InternalColumns.ROW_ID);
    WriteSpec spec = spec(table.directory(), table.columns(), rowId, table.partitioning(), false);
    RowSelection live = RowSelection.liveAt(transaction.snapshot().id());
    List<WrittenFile> written = copy(List.of(new Copy(files, table.columns(), spec)), live).get(0);
    editor().rewrite(files, spec, written, table.partitioning().idForFiles());
  }

  /** The files that one job reads, as which columns, and what it writes. */
  record Copy(List<DataFile> files, List<Column> columns, WriteSpec target) {}

  /** The files get their checksums, so that an engine refuses a damaged one. */
  List<List<WrittenFile>> copy(List<Copy> copies, RowSelection selection) {
    TableLayout layout = transaction.layout(table);
    List<FileId> ids = new ArrayList<>();
    for (Copy copy : copies) {
      for (DataFile file : copy.files) {
        ids.add(file.id());
        layout.deleteFilesOf(file.id()).forEach(deletes -> ids.add(deletes.id()));
      }
    }
    Checksums checksums = editor().log().checksumsOf(ids);
    List<JobRunner.Job> jobs = new ArrayList<>();
    for (Copy copy : copies) {
      List<FileTask> tasks =
          copy.files.stream()
              .flatMap(file -> ScanPlanner.task(layout, file, selection).stream())
              .map(task -> attach(task, checksums))
              .toList();
      jobs.add(
          new JobRunner.Job(new ScanPlan(copy.columns, selection, tasks, List.of()), copy.target));
    }
    return runner.run(jobs);
  }

  WriteSpec spec(
      String directory,
      List<Column> columns,
      List<Column> internalColumns,
      PartitionSpec partitioning,
      boolean singleFile) {
    // Rows that have since been deleted need not meet today's NOT NULL.
    List<Column> nullable = columns.stream().map(column -> column.withNullable(true)).toList();
    return new WriteSpec(
        table.name(),
        directory,
        nullable,
        internalColumns,
        partitioning,
        sortKeys(columns),
        transaction.options().fileOptions(table),
        singleFile,
        editor().log().catalog.namer());
  }

  LayoutEditor editor() {
    return LayoutEditor.of(transaction, table);
  }

  private static FileTask attach(FileTask task, Checksums checksums) {
    DataFile file = task.file();
    return new FileTask(
        file.withStored(checksums.attach(file.id(), file.stored())),
        task.mapping(),
        task.deleteFiles().stream().map(checksums::attach).toList(),
        task.inlinedDeletions());
  }

  /**
   * Today's sort keys in the names of an older version. A key that cannot be worked out from those
   * columns is left out.
   */
  private List<SortKey> sortKeys(List<Column> columns) {
    List<SortKey> keys = new ArrayList<>();
    for (SortKey key : table.sortKeys()) {
      List<Column> used =
          table.columns().stream().filter(column -> key.uses(column.name())).toList();
      if (used.stream().allMatch(column -> isUsableIn(columns, column))) {
        // By way of names that no column has, in case two columns have swapped theirs.
        SortKey renamed = key;
        for (Column column : used) {
          renamed = renamed.renaming(column.name(), "\0" + column.id());
        }
        for (Column column : used) {
          renamed = renamed.renaming("\0" + column.id(), older(columns, column).name());
        }
        keys.add(renamed);
      }
    }
    return keys;
  }

  private static boolean isUsableIn(List<Column> columns, Column column) {
    return Column.indexOf(columns, column.id()) >= 0
        && (!column.type().isNested() || older(columns, column).type().equals(column.type()));
  }

  private static Column older(List<Column> columns, Column column) {
    return columns.get(Column.indexOf(columns, column.id()));
  }
}
