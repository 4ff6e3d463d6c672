package dev.pintail.internal.maintenance;

import dev.pintail.internal.scan.ScanPlanner;
import dev.pintail.maintenance.JobRunner;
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
import java.util.List;

/** Rewrites files of a former partitioning under the current one. Rows keep their ids. */
public final class Repartitioning {
  private Repartitioning() {}

  public static void run(
      Transaction transaction, Table table, List<DataFile> files, JobRunner runner) {
    if (files.isEmpty()) {
      return;
    }
    RowSelection live = RowSelection.liveAt(transaction.snapshot().id());
    TableLayout layout = transaction.layout(table);
    List<FileTask> tasks =
        files.stream().flatMap(file -> ScanPlanner.task(layout, file, live).stream()).toList();
    WriteSpec spec =
        JobSpecs.of(
            transaction,
            table,
            table.directory(),
            table.columns(),
            List.of(InternalColumns.ROW_ID),
            table.partitioning(),
            false);
    JobRunner.Job job =
        new JobRunner.Job(new ScanPlan(table.columns(), live, tasks, List.of()), spec);
    List<WrittenFile> written =
        runner.run(CheckedJobs.of(List.of(job), transaction.files(table).checks())).get(0);
    transaction.files(table).rewrite(files, spec, written, table.partitioning().idForFiles());
  }
}
