package dev.pintail.maintenance;

import dev.pintail.model.InlinedRow;
import dev.pintail.model.StoredFile;
import dev.pintail.model.WriteSpec;
import dev.pintail.model.WrittenFile;
import dev.pintail.scan.DeleteFileCodec;
import dev.pintail.scan.ScanPlan;
import java.io.Serializable;
import java.util.List;

/** An engine, as maintenance needs it. */
public interface JobRunner {
  /** Copies the rows that a plan selects into new files. */
  record Job(ScanPlan source, WriteSpec target) implements Serializable {}

  /** Runs jobs, and returns the files of each. If one fails, it deletes the files of all. */
  List<List<WrittenFile>> run(List<Job> jobs);

  /** The row id and snapshot of each row of a file that holds both, in the file's order. */
  List<InlinedRow.Key> rowKeys(StoredFile file);

  /**
   * Whether none of the files holds its rows' ids, and a job would copy their rows in order. The
   * ids then need not be written.
   */
  boolean keepsImpliedRowIds(List<StoredFile> files);

  DeleteFileCodec deleteFiles();
}
