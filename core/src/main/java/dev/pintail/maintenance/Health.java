package dev.pintail.maintenance;

import static java.util.Objects.requireNonNullElse;

import dev.pintail.internal.catalog.Catalog;
import dev.pintail.internal.catalog.store.FileListing;
import dev.pintail.internal.catalog.store.FileStore;
import dev.pintail.internal.catalog.store.ObjectNames;
import dev.pintail.internal.catalog.store.SnapshotStore;
import dev.pintail.internal.maintenance.Advisor;
import dev.pintail.internal.maintenance.TableSurvey;
import dev.pintail.model.Definitions;
import dev.pintail.model.LakeOption;
import dev.pintail.model.Options;
import dev.pintail.model.Snapshot;
import dev.pintail.model.Table;
import dev.pintail.model.TableName;
import dev.pintail.model.value.FileSizes;
import dev.pintail.transaction.Transaction;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * How a lake is stored, and what to do about it. It comes from the catalog alone.
 *
 * @param retention the option {@code expire_older_than}, if it is set
 * @param scheduledFiles those that wait for cleanup
 * @param tables by name, and then the dropped tables that still have files
 */
public record Health(
    Snapshot newest,
    long snapshots,
    @Nullable String retention,
    long scheduledFiles,
    List<TableHealth> tables,
    List<Advice> advice) {

  /** Applications call {@code Lake.health}. */
  public static Health examine(
      Catalog catalog, Ownership ownership, Transaction transaction, String lakeName) {
    Advisor advisor = new Advisor(lakeName);
    Definitions definitions = transaction.definitions();
    List<TableHealth> tables = new ArrayList<>();
    for (Table table : byName(definitions)) {
      if (table.unsupported() != null) {
        advisor.onUnsupported(definitions.nameOf(table), table);
      } else {
        TableSurvey survey = new TableSurvey(catalog, transaction, table);
        TableHealth health = survey.health();
        tables.add(health);
        advisor.onTable(survey, health);
      }
    }
    tables.addAll(droppedTables(catalog, transaction.snapshot().id()));

    Options options = transaction.options();
    List<Snapshot> snapshots = catalog.read(SnapshotStore::all);
    String retention =
        options
            .global(LakeOption.EXPIRE_OLDER_THAN.key())
            .filter(span -> !span.isBlank())
            .orElse(null);
    if (retention == null) {
      advisor.onNoRetention(snapshots.size(), total(tables, TableHealth::history));
    } else {
      long old = Expiry.routine(options).among(snapshots).size();
      if (old > 0) {
        advisor.onOldSnapshots(old, retention);
      }
    }
    List<FileStore.Scheduled> scheduled =
        catalog.read(session -> FileStore.scheduled(session, catalog.dataPath()));
    Instant cutoff = options.deletionCutoff().orElse(Instant.MIN);
    long due = scheduled.stream().filter(file -> file.since().isBefore(cutoff)).count();
    if (due > 0) {
      ownership
          .doubtFromCatalog()
          .ifPresentOrElse(
              doubt -> advisor.onUnclaimed(due, doubt), () -> advisor.onUnusedFiles(due));
    }
    return new Health(
        transaction.snapshot(),
        snapshots.size(),
        retention,
        scheduled.size(),
        tables,
        advisor.advice());
  }

  public FileSizes total(Function<TableHealth, FileSizes> part) {
    return total(tables, part);
  }

  static List<Table> byName(Definitions definitions) {
    return definitions.tables().stream()
        .sorted(Comparator.comparing(table -> definitions.nameOf(table).toString()))
        .toList();
  }

  private static FileSizes total(List<TableHealth> tables, Function<TableHealth, FileSizes> part) {
    return tables.stream().map(part).reduce(FileSizes.NONE, FileSizes::plus);
  }

  /** A table that is replaced every day counts once. */
  private static List<TableHealth> droppedTables(Catalog catalog, long snapshot) {
    ObjectNames names = catalog.read(ObjectNames::read);
    Map<TableName, FileSizes> sizes = new TreeMap<>(Comparator.comparing(TableName::toString));
    catalog
        .read(FileListing::sizesByTable)
        .forEach(
            (id, size) ->
                names
                    .at(id, snapshot)
                    .filter(last -> last.end() <= snapshot)
                    .ifPresent(
                        last ->
                            sizes.merge(
                                new TableName(requireNonNullElse(last.schema(), ""), last.name()),
                                size,
                                FileSizes::plus)));
    return sizes.entrySet().stream()
        .map(table -> TableHealth.ofDropped(table.getKey(), table.getValue()))
        .toList();
  }
}
