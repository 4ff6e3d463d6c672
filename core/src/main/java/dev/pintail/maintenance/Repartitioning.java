package dev.pintail.maintenance;

import dev.pintail.model.DataFile;
import dev.pintail.model.InternalColumns;
import dev.pintail.model.Table;
import dev.pintail.model.TableLayout;
import dev.pintail.model.WriteSpec;
import dev.pintail.model.WrittenFile;
import dev.pintail.scan.FileTask;
import dev.pintail.scan.RowSelection;
import dev.pintail.scan.ScanPlan;
import dev.pintail.scan.ScanPlanner;
import dev.pintail.transaction.Transaction;
import java.util.List;

/** Rewrites files of a former partitioning under the current one. Rows keep their ids. */
final class Repartitioning {
  private Repartitioning() {}

  static void run(Transaction transaction, Table table, List<DataFile> files, JobRunner runner) {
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
