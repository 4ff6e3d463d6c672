package dev.pintail.spark.internal.write;

import dev.pintail.model.CommitInfo;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.Filter;
import dev.pintail.model.Table;
import dev.pintail.scan.LakeReader;
import dev.pintail.spark.internal.lake.TableVersion;
import dev.pintail.spark.internal.read.ScannedRows;
import dev.pintail.spark.internal.read.ScannedTables;
import dev.pintail.transaction.Transaction;
import java.util.Optional;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/**
 * The table of a write, and the transaction that the write goes into.
 *
 * @param version the table as Spark loaded it
 * @param isStaged whether the transaction also creates the table, and is committed by its creator
 */
public record Target(TableVersion version, Transaction transaction, boolean isStaged) {
  public Target {
    transaction.useFiles(new SparkJobRunner(version.lake()));
  }

  /**
   * For a batch, which may have read the table: all that was committed since it was loaded counts
   * as concurrent.
   */
  public Target asLoaded() {
    return isStaged || transaction.snapshot().id() == version.snapshot()
        ? this
        : new Target(version, version.lake().beginAt(version.snapshot()), false);
  }

  /** For a stream, which loads its table only once. */
  Target asItIsNow() {
    Table table =
        transaction
            .definitions()
            .findTable(version.table().id())
            .orElseThrow(
                () ->
                    ErrorCode.CONFLICT.error(
                        "The table %s has been dropped or replaced. Nothing was written.",
                        version.name()));
    return new Target(new TableVersion(version.lake(), transaction, table), transaction, isStaged);
  }

  /** Tells the transaction what the query of the running write has read of the table. */
  void noteReads() {
    (isStaged ? replaced() : Optional.of(version)).ifPresent(this::noteReadsOf);
  }

  /** The table whose place a staged one takes, if anything has read it. */
  private Optional<TableVersion> replaced() {
    LakeReader before = transaction.history().at(transaction.snapshot().id());
    return before
        .definitions()
        .findTable(transaction.definitions().nameOf(version.table()))
        .filter(ScannedTables::contains)
        .map(old -> new TableVersion(version.lake(), before, old));
  }

  private void noteReadsOf(TableVersion target) {
    for (ScannedRows rows : QueryReads.of(target)) {
      boolean hasSameColumns = rows.version().table().columns().equals(target.table().columns());
      transaction.noteRead(
          target.table(), hasSameColumns ? rows.filter() : Filter.all(), rows.version().snapshot());
    }
  }

  /** Deletes every row, and commits. */
  public void truncate() {
    try (transaction) {
      RowLocations.everything(version.in(transaction))
          .delete(version.lake(), transaction, version.table());
      transaction.commit();
    }
  }

  /** Takes the commit's author and message from a write's options, where it has them. */
  Target describedBy(CaseInsensitiveStringMap options) {
    if (options.containsKey("commitAuthor") || options.containsKey("commitMessage")) {
      transaction.setCommitInfo(
          new CommitInfo(options.get("commitAuthor"), options.get("commitMessage"), null));
    }
    return this;
  }
}
