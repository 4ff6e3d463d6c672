package dev.pintail.spark.internal.write;

import dev.pintail.model.ErrorCode;
import dev.pintail.model.file.WrittenFile;
import dev.pintail.spark.internal.lake.TableVersion;
import dev.pintail.transaction.RowEditor;
import dev.pintail.transaction.Transaction;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.connector.write.DeltaBatchWrite;
import org.apache.spark.sql.connector.write.DeltaWriterFactory;
import org.apache.spark.sql.connector.write.LogicalWriteInfo;
import org.apache.spark.sql.connector.write.PhysicalWriteInfo;
import org.apache.spark.sql.connector.write.WriterCommitMessage;
import org.apache.spark.sql.connector.write.streaming.StreamingDataWriterFactory;
import org.apache.spark.sql.connector.write.streaming.StreamingWrite;
import org.jspecify.annotations.Nullable;

/**
 * One run of a write's tasks, whose results go into one transaction. For a stream, Spark makes one
 * for each batch.
 */
final class WriteJob implements DeltaBatchWrite, StreamingWrite {
  private static final String CONTINUOUS_PROPERTY = "__is_continuous_processing";

  private final Target target;
  private final LogicalWriteInfo info;
  private final Replacement replacement;
  private final Transaction transaction;
  private final TableVersion version;
  private final RowEditor editor;
  private final @Nullable NumberedWrite numbered;

  /**
   * From then on it is for the transaction to delete the files, as a commit that seems to fail may
   * have happened.
   */
  private boolean handedOver;

  WriteJob(
      Target target,
      LogicalWriteInfo info,
      Replacement replacement,
      @Nullable NumberedWrite numbered) {
    this.target = target.describedBy(info.options());
    this.info = info;
    this.replacement = replacement;
    this.transaction = target.transaction();
    this.version = target.version().in(transaction);
    this.editor = transaction.rows(version.table());
    this.numbered = numbered;
  }

  @Override
  public DeltaWriterFactory createBatchWriterFactory(PhysicalWriteInfo physical) {
    return writers(physical, List.of());
  }

  /** Unlike a batch's, a stream's rows reach a table as the query gives them. */
  @Override
  public StreamingDataWriterFactory createStreamingWriterFactory(PhysicalWriteInfo physical) {
    // Its epochs cover other rows after a restart, so a replay could not be told by its number.
    if (Boolean.parseBoolean(
        SparkSession.active().sparkContext().getLocalProperty(CONTINUOUS_PROPERTY))) {
      transaction.close();
      throw ErrorCode.UNSUPPORTED.error(
          "The continuous trigger is not supported for %s, as it cannot deliver each row once. Use"
              + " a trigger with a processing time.",
          this);
    }
    return writers(physical, Catalyst.alignment(toString(), info.schema()));
  }

  /**
   * A task only writes files, and Spark keeps the result of one attempt. Its coordinator would
   * refuse the retry of a task that failed at its end, and so hide the cause.
   */
  @Override
  public boolean useCommitCoordinator() {
    return false;
  }

  @Override
  public void commit(WriterCommitMessage[] messages) {
    if (numbered != null) {
      commitOnce(numbered, messages);
      return;
    }
    record(TaskResult.of(messages));
    if (!target.isStaged()) {
      transaction.commit();
    }
  }

  @Override
  public void commit(long batch, WriterCommitMessage[] messages) {
    commitOnce(new NumberedWrite(info.queryId(), batch), messages);
  }

  @Override
  public void abort(WriterCommitMessage[] messages) {
    if (!handedOver) {
      for (TaskResult result : TaskResult.of(messages)) {
        DataFiles.discard(transaction.storage(), result.inserted().files());
        DataFiles.discard(transaction.storage(), result.updated().files());
      }
    }
    transaction.close();
  }

  @Override
  public void abort(long batch, WriterCommitMessage[] messages) {
    abort(messages);
  }

  @Override
  public String toString() {
    return target.version().name();
  }

  private TaskWriters writers(PhysicalWriteInfo physical, List<Expression> alignment) {
    return new TaskWriters(
        version.lake().access(),
        editor.writeSpec(false),
        editor.writeSpec(true),
        editor.inlining(),
        physical.numPartitions(),
        alignment);
  }

  /** Commits the results with their batch's number, unless the table has had that batch. */
  private void commitOnce(NumberedWrite write, WriterCommitMessage[] messages) {
    if (!transaction.claimBatch(version.table(), write.writer(), write.batch())) {
      abort(messages);
      return;
    }
    long claimed = transaction.revision();
    record(TaskResult.of(messages));
    if (transaction.revision() == claimed) {
      transaction.close();
    } else {
      transaction.commit();
    }
  }

  private void record(List<TaskResult> results) {
    RowLocations replaced = replacement.locate(version, results);
    target.noteReads();
    if (replaced != null) {
      replaced.delete(version.lake(), transaction, version.table());
    }
    handedOver = true;
    add(results.stream().map(TaskResult::updated).toList());
    add(results.stream().map(TaskResult::inserted).toList());
  }

  private void add(List<NewRows.Result> results) {
    List<WrittenFile> files = results.stream().flatMap(result -> result.files().stream()).toList();
    List<List<@Nullable Object>> rows =
        results.stream().flatMap(result -> result.rows().stream()).toList();
    if (!results.stream().allMatch(NewRows.Result::mayBeInlined)
        || !editor.inlining().takes(rows)) {
      editor.addFiles(files);
    } else if (!rows.isEmpty()) {
      DataFiles.discard(transaction.storage(), files);
      editor.addRows(rows, results.stream().flatMap(result -> result.rowIds().stream()).toList());
    }
  }
}
