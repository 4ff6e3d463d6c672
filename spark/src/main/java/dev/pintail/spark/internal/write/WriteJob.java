package dev.pintail.spark.internal.write;

import static java.util.Objects.requireNonNull;

import dev.pintail.maintenance.JobRunner;
import dev.pintail.model.Snapshot;
import dev.pintail.model.file.InlinedRow;
import dev.pintail.model.file.WrittenFile;
import dev.pintail.scan.RowSelection;
import dev.pintail.scan.ScanPlan;
import dev.pintail.spark.internal.lake.TableVersion;
import dev.pintail.transaction.RowEditor;
import dev.pintail.transaction.Transaction;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.connector.write.PhysicalWriteInfo;
import org.jspecify.annotations.Nullable;

/** One run of a write's tasks, whose results go into one transaction. */
final class WriteJob {
  private final TableVersion version;
  private final Transaction transaction;
  private final RowEditor editor;
  private final Replacement replacement;

  /**
   * From then on it is for the transaction to delete the files, as a commit that seems to fail may
   * have happened.
   */
  private boolean handedOver;

  WriteJob(TableVersion version, Transaction transaction, Replacement replacement) {
    this.version = version.in(transaction);
    this.transaction = transaction;
    this.editor = transaction.rows(version.table());
    this.replacement = replacement;
  }

  TaskWriters writers(
      PhysicalWriteInfo info,
      List<org.apache.spark.sql.catalyst.expressions.Expression> alignment) {
    return new TaskWriters(
        version.lake().access(),
        editor.writeSpec(false),
        editor.writeSpec(true),
        editor.inliningLimit(),
        info.numPartitions(),
        alignment);
  }

  /** Puts the results of all tasks into the transaction. */
  void record(List<TaskResult> results) {
    replacement
        .locate(version, results)
        .ifPresent(rows -> rows.delete(transaction, version.table()));
    handedOver = true;
    add(results.stream().map(TaskResult::updated).toList(), true);
    add(results.stream().map(TaskResult::inserted).toList(), false);
  }

  /** Commits the results with their batch's number, unless the table has had that batch. */
  void commitOnce(String writer, long batch, List<TaskResult> results) {
    if (!transaction.claimBatch(version.table(), writer, batch)) {
      abort(results);
      return;
    }
    long claimed = transaction.revision();
    record(results);
    if (transaction.revision() == claimed) {
      transaction.close();
    } else {
      transaction.commit();
    }
  }

  void abort(List<TaskResult> results) {
    if (!handedOver) {
      DataFiles.discard(transaction.storage(), TaskResult.filesOf(results));
    }
    transaction.close();
  }

  private void add(List<NewRows.Result> results, boolean keepRowIds) {
    List<WrittenFile> files = results.stream().flatMap(result -> result.files().stream()).toList();
    if (results.stream().anyMatch(result -> result.rows() == null)) {
      editor.addFiles(files);
      return;
    }
    int width = version.table().columns().size();
    List<List<@Nullable Object>> few =
        results.stream().flatMap(result -> requireNonNull(result.rows()).stream()).toList();
    List<List<@Nullable Object>> rows =
        few.stream()
            .<List<@Nullable Object>>map(row -> new ArrayList<>(row.subList(0, width)))
            .toList();
    List<Long> ids =
        keepRowIds
            ? few.stream().map(row -> (Long) requireNonNull(row.get(width))).toList()
            : List.of();
    if (rows.isEmpty()) {
      return;
    }
    if (editor.shouldInline(rows)) {
      DataFiles.discard(transaction.storage(), files);
      editor.addRows(rows, ids);
    } else {
      editor.addFiles(files.isEmpty() ? writeAfterAll(rows, ids) : files);
    }
  }

  /** For the few rows of a lone task, when they hold a value that the catalog cannot. */
  private List<WrittenFile> writeAfterAll(List<List<@Nullable Object>> rows, List<Long> ids) {
    List<InlinedRow> numbered =
        IntStream.range(0, rows.size())
            .mapToObj(
                i ->
                    new InlinedRow(
                        InlinedRow.UNCOMMITTED,
                        ids.isEmpty() ? i : ids.get(i),
                        0,
                        Snapshot.NEVER,
                        rows.get(i)))
            .toList();
    ScanPlan source =
        new ScanPlan(version.table().columns(), RowSelection.liveAt(0), List.of(), numbered);
    return new SparkJobRunner(version.lake())
        .run(List.of(new JobRunner.Job(source, editor.writeSpec(!ids.isEmpty()))))
        .get(0);
  }
}
