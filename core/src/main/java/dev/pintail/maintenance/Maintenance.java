package dev.pintail.maintenance;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import dev.pintail.internal.catalog.Catalog;
import dev.pintail.internal.catalog.store.FileListing;
import dev.pintail.internal.maintenance.Markers;
import dev.pintail.internal.maintenance.Repartitioning;
import dev.pintail.internal.maintenance.TableSurvey;
import dev.pintail.model.Cancellation;
import dev.pintail.model.CommitInfo;
import dev.pintail.model.Definitions;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.model.Names;
import dev.pintail.model.Options;
import dev.pintail.model.Settings;
import dev.pintail.model.Table;
import dev.pintail.model.TableId;
import dev.pintail.model.TableName;
import dev.pintail.model.file.DataFile;
import dev.pintail.model.value.Counts;
import dev.pintail.model.value.FileSizes;
import dev.pintail.scan.FileTotals;
import dev.pintail.storage.Storage;
import dev.pintail.transaction.Transaction;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Does what {@link Health} advises as routine. Rows leave the catalog and deleted rows their files
 * first, so that the merge takes in the new files, and expiry last, so that it frees the old ones.
 * Each step is a transaction of its own.
 */
public final class Maintenance {
  /**
   * A step that was taken, or in a dry run would be.
   *
   * @param table null for a step of the whole lake
   * @param before the table's current files; for {@code expire} those of all snapshots, for {@code
   *     cleanup} those in the data path, and for {@code total} the current files of the tables
   * @param after null in a dry run
   */
  public record Step(
      String action,
      @Nullable TableName table,
      String detail,
      FileSizes before,
      @Nullable FileSizes after) {}

  private final Catalog catalog;
  private final Storage storage;
  private final Retention retention;
  private final Supplier<Transaction> begin;
  private final Function<Table, JobRunner> runners;
  private final boolean dryRun;
  private final List<Step> steps = new ArrayList<>();
  private final List<LakeException> failures = new ArrayList<>();

  /** Applications call {@code Lake.maintain}. */
  public Maintenance(
      Catalog catalog,
      Storage storage,
      Retention retention,
      Supplier<Transaction> begin,
      Function<Table, JobRunner> runners,
      boolean dryRun) {
    this.catalog = catalog;
    this.storage = storage;
    this.retention = retention;
    this.begin = begin;
    this.runners = runners;
    this.dryRun = dryRun;
  }

  /**
   * A step that fails does not keep the others from running, and is reported at the end.
   *
   * @param only the one table to compact, with no expiry and no cleanup; null for the whole lake
   */
  public List<Step> run(@Nullable TableName only) {
    List<Table> tables;
    Definitions definitions;
    Options options;
    try (Transaction transaction = begin.get()) {
      definitions = transaction.definitions();
      options = transaction.options();
      tables =
          only != null
              ? List.of(transaction.table(only))
              : Health.byName(definitions).stream()
                  .filter(table -> table.unsupported() == null)
                  .toList();
    }
    FileSizes before = currentFiles(tables);
    for (Table table : tables) {
      Cancellation.check();
      String name = Names.quote(definitions.nameOf(table).toString());
      // Rows that Parquet cannot hold exactly stay inlined, and are no reason to leave the files.
      attempt(name, () -> step(table.id(), "flush", this::flush));
      attempt(name, () -> compact(table.id()));
    }
    if (only == null) {
      attempt("the snapshots", () -> expire(options));
      attempt("the unused files", () -> Deletion.routine(options).ifPresent(this::cleanUp));
    }
    if (!failures.isEmpty()) {
      throw new LakeException(
          failures.get(0).code(),
          failures.stream().map(LakeException::getMessage).collect(joining("\n"))
              + "\nThe rest of the lake was maintained.",
          failures.get(0));
    }
    String summary = steps.isEmpty() ? "nothing to do" : Counts.of(steps.size(), "step");
    steps.add(new Step("total", only, summary, before, dryRun ? null : currentFiles(tables)));
    return steps;
  }

  private void compact(TableId tableId) {
    // A rewrite may leave too few files to advise a merge, which was the reason for it.
    boolean rewritten = step(tableId, "rewrite", this::rewrite);
    step(tableId, "merge", (transaction, survey) -> merge(transaction, survey, rewritten));
  }

  /** Each of these three says what it has done, or gives nothing if there was no need. */
  private Optional<String> flush(Transaction transaction, TableSurvey survey) {
    if (!survey.needsFlush()) {
      return Optional.empty();
    }
    if (!dryRun) {
      Flush.run(transaction, survey.table, runners.apply(survey.table));
    }
    return Optional.of(Counts.of(survey.inlinedCount()) + " inlined rows and deletions");
  }

  private Optional<String> rewrite(Transaction transaction, TableSurvey survey) {
    Set<DataFile> files = new LinkedHashSet<>(survey.heavilyDeleted());
    survey.combinable().stream().filter(survey::needsRewrite).forEach(files::add);
    if (files.isEmpty()) {
      return Optional.empty();
    }
    Map<Boolean, List<DataFile>> byFineness =
        files.stream().collect(groupingBy(survey::isPartitionedMoreFinely));
    List<DataFile> tooFine = byFineness.getOrDefault(true, List.of());
    List<DataFile> withDeletes = byFineness.getOrDefault(false, List.of());
    if (!dryRun) {
      JobRunner runner = runners.apply(survey.table);
      new Compaction(transaction, survey.table, runner).rewrite(withDeletes);
      Repartitioning.run(transaction, survey.table, tooFine, runner);
    }
    return Optional.of(
        Stream.of(
                Map.entry(withDeletes, " with deleted rows"),
                Map.entry(tooFine, " of a former partitioning"))
            .filter(part -> !part.getKey().isEmpty())
            .map(part -> Counts.of(part.getKey().size(), "file") + part.getValue())
            .collect(joining(", ")));
  }

  private Optional<String> merge(Transaction transaction, TableSurvey survey, boolean rewritten) {
    int advised = survey.combinable().size();
    if (dryRun || (advised == 0 && !rewritten)) {
      return advised == 0
          ? Optional.empty()
          : Optional.of(merged(advised, survey.filesAfterCombining()));
    }
    List<Compaction.Result> results =
        new Compaction(transaction, survey.table, runners.apply(survey.table))
            .merge(new Compaction.MergeLimits(0, survey.smallFileLimit(), Long.MAX_VALUE));
    return results.isEmpty()
        ? Optional.empty()
        : Optional.of(
            merged(
                results.stream().mapToLong(Compaction.Result::filesProcessed).sum(),
                results.stream().mapToLong(Compaction.Result::filesCreated).sum()));
  }

  private static String merged(long sources, long outputs) {
    return Counts.of(sources, "small file") + " into " + Counts.of(outputs);
  }

  /** After a conflict with a writer, the step is planned again. Returns whether it was needed. */
  private boolean step(
      TableId tableId, String action, BiFunction<Transaction, TableSurvey, Optional<String>> work) {
    for (int attempt = 0; ; attempt++) {
      try (Transaction transaction = begin.get()) {
        Table table = transaction.definitions().findTable(tableId).orElse(null);
        if (table == null || !transaction.options().compacts(table)) {
          return false;
        }
        TableSurvey survey = new TableSurvey(catalog, transaction, table);
        FileSizes before = currentFiles(transaction, table);
        Optional<String> detail;
        try {
          detail = work.apply(transaction, survey);
          transaction.setCommitInfo(new CommitInfo(null, "Maintain " + survey.name, null));
          transaction.commit();
        } catch (LakeException e) {
          Settings settings = transaction.options().settings();
          if (e.code() != ErrorCode.CONFLICT || attempt >= settings.maxRetries()) {
            throw e;
          }
          Cancellation.pause(settings.pauseAfter(attempt));
          continue;
        }
        detail.ifPresent(
            text ->
                steps.add(
                    new Step(
                        action,
                        survey.name,
                        text,
                        before,
                        dryRun ? null : currentFiles(List.of(table)))));
        return detail.isPresent();
      }
    }
  }

  private void expire(Options options) {
    if (options.expiryCutoff().isEmpty()) {
      return;
    }
    FileSizes before = filesOfAllSnapshots();
    int count = retention.expireSnapshots(Expiry.routine(options), dryRun).size();
    if (count > 0) {
      steps.add(
          new Step(
              "expire",
              null,
              Counts.of(count, "snapshot"),
              before,
              dryRun ? null : filesOfAllSnapshots()));
    }
  }

  private void cleanUp(Deletion deletion) {
    FileSizes before = filesInDataPath();
    int count = retention.tidy(deletion, dryRun).size();
    if (count > 0) {
      steps.add(
          new Step(
              "cleanup",
              null,
              Counts.of(count, "unused file"),
              before,
              dryRun ? null : filesInDataPath()));
    }
  }

  private void attempt(String subject, Runnable work) {
    try {
      work.run();
    } catch (LakeException e) {
      if (e.code() == ErrorCode.CANCELLED
          || e.code().isCatalogFailure()
          || e.code() == ErrorCode.READ_ONLY) {
        throw e;
      }
      failures.add(
          new LakeException(e.code(), "Cannot maintain " + subject + ": " + e.getMessage(), e));
    }
  }

  private FileSizes currentFiles(List<Table> tables) {
    try (Transaction transaction = begin.get()) {
      return tables.stream()
          .map(table -> currentFiles(transaction, table))
          .reduce(FileSizes.NONE, FileSizes::plus);
    }
  }

  private static FileSizes currentFiles(Transaction transaction, Table table) {
    FileTotals totals = FileTotals.of(transaction, table);
    return new FileSizes(
        totals.dataFiles() + totals.deleteFiles(), totals.dataBytes() + totals.deleteBytes());
  }

  private FileSizes filesOfAllSnapshots() {
    return catalog.read(FileListing::sizesByTable).values().stream()
        .reduce(FileSizes.NONE, FileSizes::plus);
  }

  private FileSizes filesInDataPath() {
    List<Storage.Entry> files =
        storage.list(catalog.dataPath()).stream()
            .filter(file -> !file.path().startsWith(catalog.dataPath() + Markers.DIRECTORY))
            .toList();
    return new FileSizes(files.size(), files.stream().mapToLong(Storage.Entry::size).sum());
  }
}
