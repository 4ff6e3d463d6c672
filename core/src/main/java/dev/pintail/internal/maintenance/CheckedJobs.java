package dev.pintail.internal.maintenance;

import dev.pintail.internal.catalog.state.Checksums;
import dev.pintail.internal.transaction.FileChecks;
import dev.pintail.maintenance.JobRunner;
import dev.pintail.model.file.DataFile;
import dev.pintail.model.file.DeleteFile;
import dev.pintail.scan.FileTask;
import dev.pintail.scan.ScanPlan;
import java.util.List;
import java.util.stream.Stream;

/** Gives the files that jobs read their checksums, so that an engine refuses a damaged one. */
public final class CheckedJobs {
  private CheckedJobs() {}

  public static List<JobRunner.Job> of(List<JobRunner.Job> jobs, FileChecks checks) {
    Checksums checksums =
        checks.checksumsOf(
            jobs.stream()
                .flatMap(job -> job.source().files().stream())
                .flatMap(
                    task ->
                        Stream.concat(
                            Stream.of(task.file().id()),
                            task.deleteFiles().stream().map(DeleteFile::id)))
                .toList());
    return jobs.stream()
        .map(job -> new JobRunner.Job(attach(job.source(), checksums), job.target()))
        .toList();
  }

  private static ScanPlan attach(ScanPlan plan, Checksums checksums) {
    return new ScanPlan(
        plan.columns(),
        plan.selection(),
        plan.files().stream().map(task -> attach(task, checksums)).toList(),
        plan.inlinedRows());
  }

  private static FileTask attach(FileTask task, Checksums checksums) {
    DataFile file = task.file();
    return new FileTask(
        file.withStored(checksums.attach(file.id(), file.stored())),
        task.mapping(),
        task.deleteFiles().stream().map(checksums::attach).toList(),
        task.inlinedDeletions());
  }
}
