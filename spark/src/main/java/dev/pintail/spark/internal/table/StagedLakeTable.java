package dev.pintail.spark.internal.table;

import dev.pintail.model.Table;
import dev.pintail.spark.internal.lake.SparkLake;
import dev.pintail.spark.internal.lake.TableVersion;
import dev.pintail.spark.internal.write.Target;
import dev.pintail.transaction.Transaction;
import org.apache.spark.sql.connector.catalog.StagedTable;
import org.apache.spark.sql.connector.metric.CustomTaskMetric;
import org.jspecify.annotations.Nullable;

/**
 * A table that a transaction has created. It appears in the lake together with its first rows, or
 * not at all.
 */
public final class StagedLakeTable extends LakeTable implements StagedTable {
  private final Transaction transaction;

  public StagedLakeTable(SparkLake lake, Transaction transaction, Table table) {
    super(new TableVersion(lake, transaction, table), transaction.options());
    this.transaction = transaction;
  }

  /** With a version, Spark would look for a newer one under the table's name. */
  @Override
  public @Nullable String version() {
    return null;
  }

  /**
   * Later versions of Spark have this method in two of the interfaces, so it cannot be inherited.
   */
  @Override
  public CustomTaskMetric[] reportDriverMetrics() {
    return new CustomTaskMetric[0];
  }

  @Override
  Target target() {
    return new Target(version, transaction, true);
  }

  @Override
  public void commitStagedChanges() {
    transaction.commit();
  }

  @Override
  public void abortStagedChanges() {
    transaction.close();
  }
}
