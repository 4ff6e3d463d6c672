package dev.pintail.spark.internal.read;

import static java.util.Objects.requireNonNullElse;

import dev.pintail.model.Filter;
import dev.pintail.model.Table;
import dev.pintail.model.file.DeleteFile;
import dev.pintail.scan.ScanPlan;
import dev.pintail.spark.internal.lake.TableVersion;
import dev.pintail.spark.internal.types.SparkFilters;
import dev.pintail.spark.internal.types.SparkTypes;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.util.QuotingUtils;
import org.apache.spark.sql.connector.expressions.Expressions;
import org.apache.spark.sql.connector.expressions.NamedReference;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.sql.connector.read.Batch;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.connector.read.Statistics;
import org.apache.spark.sql.connector.read.SupportsReportStatistics;
import org.apache.spark.sql.connector.read.SupportsRuntimeV2Filtering;
import org.apache.spark.sql.connector.read.streaming.MicroBatchStream;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** A scan of a table's live rows. */
final class TableScan implements Batch, SupportsReportStatistics, SupportsRuntimeV2Filtering {
  private final TableVersion version;
  private final TaskReaders readers;
  private final Filter pushed;
  private final String pushedText;
  private final Function<TaskReaders, MicroBatchStream> stream;

  /** {@link #pushed}, and what a join has found out since. */
  private Filter filter;

  private @Nullable ScanPlan plan;

  TableScan(
      TableVersion version,
      TaskReaders readers,
      Filter pushed,
      String pushedText,
      Function<TaskReaders, MicroBatchStream> stream) {
    this.version = version;
    this.readers = readers;
    this.pushed = pushed;
    this.pushedText = pushedText;
    this.stream = stream;
    this.filter = pushed;
  }

  @Override
  public StructType readSchema() {
    return Output.schemaOf(readers.outputs());
  }

  @Override
  public String description() {
    return "snapshot %s, PushedFilters: %s".formatted(version.snapshot(), pushedText);
  }

  @Override
  public Batch toBatch() {
    return this;
  }

  @Override
  public MicroBatchStream toMicroBatchStream(String checkpointLocation) {
    return stream.apply(readers);
  }

  @Override
  public ColumnarSupportMode columnarSupportMode() {
    return ColumnarSupportMode.SUPPORTED;
  }

  @Override
  public synchronized InputPartition[] planInputPartitions() {
    return readers.divide(plan(), filter).toArray(InputPartition[]::new);
  }

  @Override
  public PartitionReaderFactory createReaderFactory() {
    return readers;
  }

  @Override
  public Statistics estimateStatistics() {
    ScanPlan planned = plan();
    long deleted =
        planned.files().stream()
            .mapToLong(
                task ->
                    task.inlinedDeletions().at(version.snapshot()).count()
                        + task.deleteFiles().stream()
                            .filter(
                                file ->
                                    requireNonNullElse(file.lastSnapshot(), 0L)
                                        <= version.snapshot())
                            .mapToLong(DeleteFile::count)
                            .sum())
            .sum();
    long rows = Math.max(0, planned.maxRows() - deleted);
    // Spark takes every string to be short. The files show when they are not, and so keep a large
    // table from being broadcast.
    long fileBytes = planned.files().stream().mapToLong(task -> task.file().stored().size()).sum();
    double share =
        Math.min(
            1,
            (double) readSchema().defaultSize()
                / Math.max(1, SparkTypes.schemaOf(planned.columns()).defaultSize()));
    return new Estimate(
        OptionalLong.of(
            Math.max(
                rows * Math.max(1, readSchema().defaultSize()),
                (long) ((double) fileBytes * share))),
        OptionalLong.of(rows));
  }

  private record Estimate(OptionalLong sizeInBytes, OptionalLong numRows) implements Statistics {}

  /** The columns by which files are laid out, as only those rule out many. */
  @Override
  public NamedReference[] filterAttributes() {
    Table table = version.table();
    return Output.columnsOf(readers.outputs()).stream()
        .filter(
            column ->
                table.partitioning().keys().stream().anyMatch(key -> key.columnId() == column.id())
                    || table.sortKeys().stream().anyMatch(key -> key.uses(column.name())))
        .map(column -> Expressions.column(QuotingUtils.quoteIfNeeded(column.name())))
        .toArray(NamedReference[]::new);
  }

  @Override
  public synchronized void filter(Predicate[] predicates) {
    filter = pushed.and(new SparkFilters(version.table().columns()).allOf(predicates));
    plan = null;
  }

  /** Equal scans let Spark reuse an exchange. */
  @Override
  public boolean equals(Object other) {
    return other instanceof TableScan scan
        && version.isSameAs(scan.version)
        && readers.equals(scan.readers)
        && pushed.equals(scan.pushed);
  }

  @Override
  public int hashCode() {
    return Objects.hash(version.table().uuid(), pushedText);
  }

  private synchronized ScanPlan plan() {
    if (plan == null) {
      plan = version.plan(filter);
    }
    return plan;
  }
}
