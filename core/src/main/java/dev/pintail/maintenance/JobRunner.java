package dev.pintail.maintenance;

import dev.pintail.internal.storage.Integrity;
import dev.pintail.model.Cancellation;
import dev.pintail.model.Column;
import dev.pintail.model.file.DeleteFile;
import dev.pintail.model.file.Deletions;
import dev.pintail.model.file.InlinedRow;
import dev.pintail.model.file.StoredFile;
import dev.pintail.model.file.WriteSpec;
import dev.pintail.model.file.WrittenFile;
import dev.pintail.scan.FileAccess;
import dev.pintail.scan.FileTask;
import dev.pintail.scan.ScanPlan;
import dev.pintail.storage.Storage;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** All that the core asks of an engine, as it opens no Parquet file itself. */
public interface JobRunner extends FileAccess {
  /** Copies the rows that a plan selects into new files. */
  record Job(ScanPlan source, WriteSpec target) implements Serializable {
    /** An engine calls this first, where it will read the files. */
    public void requireIntactSource(Storage storage) {
      List<StoredFile> files = new ArrayList<>();
      for (FileTask task : source.files()) {
        files.add(task.file().stored());
        task.deleteFiles().forEach(deletes -> files.add(deletes.stored()));
      }
      Integrity.requireIntact(storage, files);
    }
  }

  /** What the footer of a Parquet file says: the rows of its row groups, and its own bytes. */
  record Footer(long recordCount, long size) {}

  /** Runs jobs, and returns the files of each. If one fails, it deletes the files of all. */
  List<List<WrittenFile>> run(List<Job> jobs);

  /** The row id and snapshot of each row of a file that holds both, in the file's order. */
  List<InlinedRow.Key> rowKeys(StoredFile file);

  /**
   * Whether none of the files holds its rows' ids, and a job would copy their rows in order. The
   * ids then need not be written.
   */
  boolean keepsImpliedRowIds(List<StoredFile> files);

  /** From the file itself, and not from what the engine remembers of it. */
  Deletions readAnew(DeleteFile file);

  /** In the order of the files. It fails if any of them is not Parquet. */
  List<Footer> footers(List<StoredFile> files);

  /**
   * Counts the rows of a plan by their snapshot.
   *
   * @param alsoIn if given, a row counts only if this plan has its id in the same snapshot
   */
  Map<Long, Long> countBySnapshot(ScanPlan plan, @Nullable ScanPlan alsoIn);

  /** Whether a column is NULL in any row of a plan. */
  boolean holdsNull(ScanPlan plan, Column column);

  /** The runner for the tables of a schema, whose sort keys may call that schema's macros. */
  default JobRunner inSchema(String schema) {
    return this;
  }

  /** Throws if the work is to stop. Any thread may ask. */
  default void checkCancelled() {
    Cancellation.check();
  }

  /** Shows the user how far work outside the engine has come. A share of 1 ends the display. */
  default void report(String activity, double share) {}
}
