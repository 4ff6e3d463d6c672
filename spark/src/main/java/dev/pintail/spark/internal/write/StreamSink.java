package dev.pintail.spark.internal.write;

import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import java.util.List;
import org.apache.spark.sql.SparkSession;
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
  private static final String CONTINUOUS_PROPERTY = "__is_continuous_processing";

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
    // Its epochs cover other rows after a restart, so a replay could not be told by its number.
    if (Boolean.parseBoolean(
        SparkSession.active().sparkContext().getLocalProperty(CONTINUOUS_PROPERTY))) {
      job.abort(List.of());
      throw new LakeException(
          ErrorCode.UNSUPPORTED,
          "The continuous trigger is not supported for %s, as it cannot deliver each row once. Use a trigger with a processing time."
              .formatted(target.version().name()));
    }
    return job.writers(physical, Catalyst.alignment(target.version().name(), info.schema()));
  }

  /** As for a batch, in {@link TableWrite}. */
  @Override
  public boolean useCommitCoordinator() {
    return false;
  }

  @Override
  public void commit(long batch, WriterCommitMessage[] messages) {
    job.commitOnce(info.queryId(), batch, TaskResult.of(messages));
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
