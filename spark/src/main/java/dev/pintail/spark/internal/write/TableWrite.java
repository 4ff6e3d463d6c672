package dev.pintail.spark.internal.write;

import dev.pintail.transaction.Transaction;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.connector.distributions.Distribution;
import org.apache.spark.sql.connector.expressions.SortOrder;
import org.apache.spark.sql.connector.write.DeltaBatchWrite;
import org.apache.spark.sql.connector.write.DeltaWriterFactory;
import org.apache.spark.sql.connector.write.LogicalWriteInfo;
import org.apache.spark.sql.connector.write.PhysicalWriteInfo;
import org.apache.spark.sql.connector.write.RequiresDistributionAndOrdering;
import org.apache.spark.sql.connector.write.WriterCommitMessage;
import org.apache.spark.sql.connector.write.streaming.StreamingWrite;

/** A write to a table, as a batch or as one batch of a stream. Either makes one snapshot. */
class TableWrite implements RequiresDistributionAndOrdering {
  private final Target target;
  private final LogicalWriteInfo info;
  private final Replacement replacement;
  private final RowLayout layout;

  TableWrite(Target target, LogicalWriteInfo info, Replacement replacement, RowLayout layout) {
    this.target = target;
    this.info = info;
    this.replacement = replacement;
    this.layout = layout;
  }

  @Override
  public String description() {
    return target.version().name();
  }

  @Override
  public Distribution requiredDistribution() {
    return layout.distribution();
  }

  /** Spark may split a large partition among tasks. */
  @Override
  public boolean distributionStrictlyRequired() {
    return false;
  }

  @Override
  public SortOrder[] requiredOrdering() {
    return layout.ordering().toArray(SortOrder[]::new);
  }

  @Override
  public DeltaBatchWrite toBatch() {
    Optional<NumberedWrite> numbered = NumberedWrite.of(info.options(), target);
    Transaction transaction = target.asLoaded().describedBy(info.options()).transaction();
    WriteJob job = new WriteJob(target.version(), transaction, replacement);
    return new DeltaBatchWrite() {
      @Override
      public DeltaWriterFactory createBatchWriterFactory(PhysicalWriteInfo physical) {
        return job.writers(physical, List.of());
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
        if (numbered.isPresent()) {
          job.commitOnce(numbered.get().writer(), numbered.get().batch(), TaskResult.of(messages));
          return;
        }
        job.record(TaskResult.of(messages));
        if (!target.isStaged()) {
          transaction.commit();
        }
      }

      @Override
      public void abort(WriterCommitMessage[] messages) {
        job.abort(TaskResult.of(messages));
      }

      @Override
      public String toString() {
        return description();
      }
    };
  }

  @Override
  public StreamingWrite toStreaming() {
    return new StreamSink(target.asItIsNow().describedBy(info.options()), info, replacement);
  }
}
