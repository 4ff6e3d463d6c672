package dev.pintail.maintenance;

import dev.pintail.internal.storage.Integrity;
import dev.pintail.model.file.DeleteFile;
import dev.pintail.model.file.InlinedRow;
import dev.pintail.model.file.StoredFile;
import dev.pintail.model.file.WriteSpec;
import dev.pintail.model.file.WrittenFile;
import dev.pintail.scan.DeleteFileCodec;
import dev.pintail.scan.ScanPlan;
import dev.pintail.storage.Storage;
import java.io.Serializable;
import java.util.List;
import java.util.stream.Stream;

/** An engine, as maintenance needs it. */
public interface JobRunner {
  /** Copies the rows that a plan selects into new files. */
  record Job(ScanPlan source, WriteSpec target) implements Serializable {
    /** An engine calls this first, where it will read the files. */
    public void requireIntactSource(Storage storage) {
      Integrity.requireIntact(
          storage,
          source.files().stream()
              .flatMap(
                  task ->
                      Stream.concat(
                          Stream.of(task.file().stored()),
                          task.deleteFiles().stream().map(DeleteFile::stored)))
              .toList());
    }
  }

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
