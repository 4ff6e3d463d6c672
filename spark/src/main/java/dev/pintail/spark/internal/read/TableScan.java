package dev.pintail.spark.internal.read;

import static java.util.Objects.requireNonNullElse;

import dev.pintail.model.Filter;
import dev.pintail.model.Table;
import dev.pintail.model.file.DeleteFile;
import dev.pintail.scan.FileTask;
import dev.pintail.scan.ScanPlan;
import dev.pintail.spark.internal.types.SparkFilters;
import dev.pintail.spark.internal.types.SparkTypes;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.apache.spark.sql.catalyst.util.QuotingUtils;
import org.apache.spark.sql.connector.expressions.Expressions;
import org.apache.spark.sql.connector.expressions.NamedReference;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.Statistics;
import org.apache.spark.sql.connector.read.SupportsReportStatistics;
import org.apache.spark.sql.connector.read.SupportsRuntimeV2Filtering;
import org.jspecify.annotations.Nullable;

/** A scan of a table's live rows. */
public final class TableScan extends LakeScan
    implements SupportsReportStatistics, SupportsRuntimeV2Filtering {
  private final String pushedText;

  /** {@link #pushed}, and what a join has found out since. */
  private Filter filter;

  /** Those that tasks were made for. One scan may serve several places in a query. */
  private final Set<Filter> applied = new LinkedHashSet<>();

  private @Nullable ScanPlan plan;

  TableScan(PrunedScanBuilder builder) {
    super(builder);
    this.pushedText = Arrays.toString(builder.pushedPredicates());
    this.filter = pushed;
  }

  @Override
  public String description() {
    return "snapshot %s, PushedFilters: %s".formatted(version.snapshot(), pushedText);
  }

  @Override
  public synchronized InputPartition[] planInputPartitions() {
    applied.add(filter);
    return readers.divide(plan(), filter).toArray(InputPartition[]::new);
  }

  /** A scan that has not run may have had the result of an equal one. */
  @Override
  public synchronized Optional<ScannedRows> scannedRows() {
    return ScannedRows.of(version, applied.stream().reduce(Filter::or).orElse(pushed));
  }

  @Override
  public Statistics estimateStatistics() {
    ScanPlan planned = plan();
    long deleted = 0;
    for (FileTask task : planned.files()) {
      deleted += task.inlinedDeletions().at(version.snapshot()).count();
      for (DeleteFile file : task.deleteFiles()) {
        deleted +=
            requireNonNullElse(file.lastSnapshot(), 0L) <= version.snapshot() ? file.count() : 0;
      }
    }
    long rows = Math.max(0, planned.maxRows() - deleted);
    // Spark takes every string to be short. The files show when they are not, and so keep a large
    // table from being broadcast.
    long fileBytes = planned.files().stream().mapToLong(task -> task.file().stored().size()).sum();
    int width = readSchema().defaultSize();
    int fullWidth = Math.max(1, SparkTypes.schemaOf(planned.columns()).defaultSize());
    double share = Math.min(1, (double) width / fullWidth);
    long bytes = Math.max(rows * Math.max(1, width), (long) ((double) fileBytes * share));
    return new Estimate(OptionalLong.of(bytes), OptionalLong.of(rows));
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
      plan = version.locate(filter);
    }
    return plan;
  }
}
