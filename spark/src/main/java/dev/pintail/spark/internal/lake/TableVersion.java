package dev.pintail.spark.internal.lake;

import static java.util.stream.Collectors.joining;

import dev.pintail.model.Filter;
import dev.pintail.model.Table;
import dev.pintail.scan.LakeReader;
import dev.pintail.scan.ScanPlan;
import dev.pintail.transaction.Transaction;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.util.QuotingUtils;

/**
 * A table at one snapshot, or as one transaction sees it.
 *
 * @param isPinned whether the query has named the snapshot, so that no writer can change its rows
 */
public record TableVersion(SparkLake lake, LakeReader reader, Table table, boolean isPinned) {
  public TableVersion(SparkLake lake, LakeReader reader, Table table) {
    this(lake, reader, table, false);
  }

  /** As Spark spells it. */
  public String name() {
    return Stream.of(lake.name(), reader.definitions().schemaName(table.schemaId()), table.name())
        .map(QuotingUtils::quoteIfNeeded)
        .collect(joining("."));
  }

  public long snapshot() {
    return reader.snapshot().id();
  }

  public ScanPlan plan(Filter filter) {
    return reader.plan(table, filter);
  }

  /** A plan that is no read of a transaction, as Spark also plans what it never runs. */
  public ScanPlan locate(Filter filter) {
    return reader instanceof Transaction transaction
        ? transaction.locate(table, filter)
        : plan(filter);
  }

  /** Whether it is the other's table at any snapshot, perhaps through another catalog. */
  public boolean isVersionOf(TableVersion other) {
    // A copy of a lake has the same UUIDs.
    return table.uuid().equals(other.table.uuid())
        && lake.lake().dataPath().equals(other.lake.lake().dataPath());
  }

  public TableVersion in(Transaction transaction) {
    return new TableVersion(lake, transaction, table);
  }

  public boolean isSameAs(TableVersion other) {
    return lake.name().equals(other.lake.name())
        && table.equals(other.table)
        && snapshot() == other.snapshot()
        && isPinned == other.isPinned;
  }
}
