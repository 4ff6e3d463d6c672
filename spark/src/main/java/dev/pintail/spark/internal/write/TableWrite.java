package dev.pintail.spark.internal.write;

import dev.pintail.model.Column;
import dev.pintail.model.PartitionSpec;
import dev.pintail.model.Transform;
import dev.pintail.model.file.WriteSpec;
import dev.pintail.spark.internal.types.SortColumn;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.V2ExpressionUtils;
import org.apache.spark.sql.catalyst.util.QuotingUtils;
import org.apache.spark.sql.connector.distributions.Distribution;
import org.apache.spark.sql.connector.distributions.Distributions;
import org.apache.spark.sql.connector.expressions.Expression;
import org.apache.spark.sql.connector.expressions.Expressions;
import org.apache.spark.sql.connector.expressions.NamedReference;
import org.apache.spark.sql.connector.expressions.NullOrdering;
import org.apache.spark.sql.connector.expressions.SortDirection;
import org.apache.spark.sql.connector.expressions.SortOrder;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.sql.connector.write.DeltaBatchWrite;
import org.apache.spark.sql.connector.write.DeltaWrite;
import org.apache.spark.sql.connector.write.DeltaWriteBuilder;
import org.apache.spark.sql.connector.write.LogicalWriteInfo;
import org.apache.spark.sql.connector.write.RequiresDistributionAndOrdering;
import org.apache.spark.sql.connector.write.SupportsDynamicOverwrite;
import org.apache.spark.sql.connector.write.SupportsOverwriteV2;
import org.apache.spark.sql.connector.write.WriteBuilder;
import org.apache.spark.sql.connector.write.streaming.StreamingWrite;

/**
 * A write to a table, as a batch or as one batch of a stream. Either makes one snapshot. It is its
 * own builder: it appends unless Spark asks for an overwrite.
 */
public final class TableWrite
    implements SupportsOverwriteV2,
        SupportsDynamicOverwrite,
        DeltaWriteBuilder,
        DeltaWrite,
        RequiresDistributionAndOrdering {
  private final Target target;
  private final LogicalWriteInfo info;

  private final List<Expression> partitions = new ArrayList<>();
  private final List<SortOrder> ordering = new ArrayList<>();
  private Replacement replacement;

  public TableWrite(Target target, LogicalWriteInfo info) {
    this(target, info, Replacement.nothing());
  }

  TableWrite(Target target, LogicalWriteInfo info, Replacement replacement) {
    this.target = target;
    this.info = info;
    this.replacement = replacement;
  }

  @Override
  public boolean canOverwrite(Predicate[] predicates) {
    return Arrays.stream(predicates)
        .allMatch(predicate -> V2ExpressionUtils.toCatalyst(predicate).isDefined());
  }

  @Override
  public WriteBuilder overwrite(Predicate[] predicates) {
    replacement = Replacement.matching(predicates);
    return this;
  }

  @Override
  public WriteBuilder overwriteDynamicPartitions() {
    replacement = Replacement.writtenPartitions();
    return this;
  }

  @Override
  public DeltaWrite build() {
    // A statement that only deletes has no columns to sort by.
    if (!info.schema().isEmpty()) {
      layOut(target.transaction().rows(target.asItIsNow().version().table()).writeSpec(false));
    }
    return this;
  }

  /** Asks Spark to bring the rows of each partition together, in the table's sort order. */
  private void layOut(WriteSpec spec) {
    for (PartitionSpec.Key key : spec.partitioning().keys()) {
      Column column = spec.columns().get(Column.indexOf(spec.columns(), key.columnId()));
      NamedReference source = Expressions.column(QuotingUtils.quoteIfNeeded(column.name()));
      partitions.add(
          key.transform().equals(Transform.IDENTITY)
              ? source
              : Expressions.apply(
                  PartitionFunction.nameOf(key.transform(), column.type()), source));
    }
    partitions.forEach(key -> ordering.add(Expressions.sort(key, SortDirection.ASCENDING)));
    for (SortColumn key : SortColumn.leading(spec.sortKeys(), spec.columns())) {
      ordering.add(
          Expressions.sort(
              Expressions.column(key.sql()),
              key.descending() ? SortDirection.DESCENDING : SortDirection.ASCENDING,
              key.nullsFirst() ? NullOrdering.NULLS_FIRST : NullOrdering.NULLS_LAST));
    }
  }

  @Override
  public String description() {
    return target.version().name();
  }

  @Override
  public Distribution requiredDistribution() {
    return partitions.isEmpty()
        ? Distributions.unspecified()
        : Distributions.clustered(partitions.toArray(Expression[]::new));
  }

  /** Spark may split a large partition among tasks. */
  @Override
  public boolean distributionStrictlyRequired() {
    return false;
  }

  @Override
  public SortOrder[] requiredOrdering() {
    return ordering.toArray(SortOrder[]::new);
  }

  @Override
  public DeltaBatchWrite toBatch() {
    NumberedWrite numbered = NumberedWrite.of(info.options(), target);
    return new WriteJob(target.asLoaded(), info, replacement, numbered);
  }

  @Override
  public StreamingWrite toStreaming() {
    return new WriteJob(target.asItIsNow(), info, replacement, null);
  }
}
