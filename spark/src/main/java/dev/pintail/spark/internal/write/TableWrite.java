package dev.pintail.spark.internal.write;

import org.apache.spark.sql.connector.distributions.Distribution;
import org.apache.spark.sql.connector.expressions.SortOrder;
import org.apache.spark.sql.connector.write.DeltaBatchWrite;
import org.apache.spark.sql.connector.write.LogicalWriteInfo;
import org.apache.spark.sql.connector.write.RequiresDistributionAndOrdering;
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
    NumberedWrite numbered = NumberedWrite.of(info.options(), target).orElse(null);
    return new WriteJob(target.asLoaded(), info, replacement, numbered);
  }

  @Override
  public StreamingWrite toStreaming() {
    return new WriteJob(target.asItIsNow(), info, replacement, null);
  }
}
