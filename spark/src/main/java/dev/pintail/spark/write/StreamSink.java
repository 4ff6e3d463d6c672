package dev.pintail.spark.write;

import dev.pintail.transaction.Transaction;
import java.util.List;
import org.apache.spark.sql.connector.write.LogicalWriteInfo;
import org.apache.spark.sql.connector.write.PhysicalWriteInfo;
import org.apache.spark.sql.connector.write.WriterCommitMessage;
import org.apache.spark.sql.connector.write.streaming.StreamingDataWriterFactory;
import org.apache.spark.sql.connector.write.streaming.StreamingWrite;

/**
 * Commits one batch of a stream together with its number, by which a replay is recognized. Spark
 * makes a new sink for each batch.
 */
final class StreamSink implements StreamingWrite {
  private final Target target;
  private final LogicalWriteInfo info;
  private final WriteJob job;

  StreamSink(Target target, LogicalWriteInfo info, Replacement replacement) {
    this.target = target;
    this.info = info;
    this.job = new WriteJob(target.version(), target.transaction(), replacement);
  }

  /** Unlike a batch's, a stream's rows reach a table as the query gives them. */
  @Override
  public StreamingDataWriterFactory createStreamingWriterFactory(PhysicalWriteInfo physical) {
    return job.writers(physical, Catalyst.alignment(target.version().name(), info.schema()));
  }

  /** As for a batch, in {@link TableWrite}. */
  @Override
  public boolean useCommitCoordinator() {
    return false;
  }

  @Override
  public void commit(long batch, WriterCommitMessage[] messages) {
    List<TaskResult> results = TaskResult.of(messages);
    Transaction transaction = target.transaction();
    if (!transaction.claimBatch(target.version().table(), info.queryId(), batch)) {
      job.abort(results);
      return;
    }
    long claimed = transaction.revision();
    job.record(results);
    if (transaction.revision() == claimed) {
      transaction.close();
    } else {
      transaction.commit();
    }
  }

  @Override
  public void abort(long batch, WriterCommitMessage[] messages) {
    job.abort(TaskResult.of(messages));
  }

  @Override
  public String toString() {
    return target.version().name();
  }
}
