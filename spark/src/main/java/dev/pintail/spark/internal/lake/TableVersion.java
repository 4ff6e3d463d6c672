package dev.pintail.spark.internal.lake;

import static java.util.stream.Collectors.joining;

import dev.pintail.model.Filter;
import dev.pintail.model.Table;
import dev.pintail.scan.LakeReader;
import dev.pintail.scan.ScanPlan;
import dev.pintail.transaction.Transaction;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.util.QuotingUtils;

/** A table at one snapshot, or as one transaction sees it. */
public record TableVersion(SparkLake lake, LakeReader reader, Table table) {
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

  public TableVersion in(Transaction transaction) {
    return new TableVersion(lake, transaction, table);
  }

  public boolean isSameAs(TableVersion other) {
    return lake.name().equals(other.lake.name())
        && table.equals(other.table)
        && snapshot() == other.snapshot();
  }
}
