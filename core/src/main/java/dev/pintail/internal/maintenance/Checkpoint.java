package dev.pintail.internal.maintenance;

import dev.pintail.maintenance.Compaction;
import dev.pintail.maintenance.Deletion;
import dev.pintail.maintenance.Expiry;
import dev.pintail.maintenance.Flush;
import dev.pintail.maintenance.JobRunner;
import dev.pintail.maintenance.Retention;
import dev.pintail.model.CommitInfo;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.model.Options;
import dev.pintail.model.Table;
import dev.pintail.transaction.Transaction;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Supplier;

/**
 * All maintenance in its usual order, with the lake's options. Each step is a transaction of its
 * own.
 */
public final class Checkpoint {
  private final Supplier<Transaction> begin;
  private final Retention retention;
  private final JobRunner runner;

  public Checkpoint(Supplier<Transaction> begin, Retention retention, JobRunner runner) {
    this.begin = begin;
    this.retention = retention;
    this.runner = runner;
  }

  public void run() {
    Options options;
    List<Table> tables;
    try (Transaction transaction = begin.get()) {
      transaction.requireWritable();
      options = transaction.options();
      tables =
          transaction.definitions().tables().stream()
              .filter(table -> table.unsupported() == null)
              .toList();
    }
    forEach(tables, (transaction, table) -> Flush.run(transaction, table, runner));
    if (options.expiryCutoff().isPresent()) {
      retention.expireSnapshots(Expiry.routine(options), false);
    }
    forEach(
        tables,
        (transaction, table) ->
            new Compaction(transaction, table, runner).merge(Compaction.MergeLimits.NONE));
    forEach(
        tables,
        (transaction, table) ->
            new Compaction(transaction, table, runner).rewrite(options.rewriteThreshold(table)));
    try {
      Deletion.routine(options).ifPresent(deletion -> retention.tidy(deletion, false));
    } catch (LakeException e) {
      throw e.code() == ErrorCode.IN_USE
          ? new LakeException(e.code(), "CHECKPOINT did all but clean up. " + e.getMessage(), e)
          : e;
    }
  }

  private void forEach(List<Table> tables, BiConsumer<Transaction, Table> step) {
    try (Transaction transaction = begin.get()) {
      transaction.setCommitInfo(
          transaction.options().requiresCommitMessage()
              ? new CommitInfo(null, "CHECKPOINT", null)
              : CommitInfo.NONE);
      tables.forEach(
          known ->
              transaction
                  .definitions()
                  .findTable(known.id())
                  .ifPresent(table -> step.accept(transaction, table)));
      transaction.commit();
    }
  }
}
