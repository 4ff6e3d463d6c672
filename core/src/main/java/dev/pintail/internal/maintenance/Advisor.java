package dev.pintail.internal.maintenance;

import static java.util.Objects.requireNonNullElse;

import dev.pintail.internal.catalog.Catalog;
import dev.pintail.internal.catalog.store.FileListing;
import dev.pintail.internal.catalog.store.FileStore;
import dev.pintail.internal.catalog.store.ObjectNames;
import dev.pintail.internal.catalog.store.SnapshotStore;
import dev.pintail.maintenance.Advice;
import dev.pintail.maintenance.Advice.Kind;
import dev.pintail.maintenance.Health;
import dev.pintail.maintenance.TableHealth;
import dev.pintail.model.Definitions;
import dev.pintail.model.LakeOption;
import dev.pintail.model.Names;
import dev.pintail.model.Options;
import dev.pintail.model.PartitionSpec;
import dev.pintail.model.Schema;
import dev.pintail.model.Snapshot;
import dev.pintail.model.Table;
import dev.pintail.model.TableId;
import dev.pintail.model.TableName;
import dev.pintail.model.value.Counts;
import dev.pintail.model.value.DuckSql;
import dev.pintail.model.value.FileSizes;
import dev.pintail.transaction.Transaction;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Examines a lake, and words what it finds, with the SQL that mends it. */
final class Advisor {
  private final String lake;
  private final List<Advice> advice = new ArrayList<>();

  /** {@code lakeName} is the name under which the statements find the lake. */
  Advisor(String lakeName) {
    this.lake = Names.quoteIfNeeded(lakeName);
  }

  Health examine(Upkeep upkeep, Transaction transaction) {
    Catalog catalog = upkeep.catalog();
    Definitions definitions = transaction.definitions();
    List<TableHealth> tables = new ArrayList<>();
    for (Table table : byName(definitions)) {
      if (table.unsupported() != null) {
        String finding =
            "It uses %s, so Pintail neither examines nor maintains it. Run this in DuckDB."
                .formatted(table.unsupported());
        suggest(Kind.UNSUPPORTED_TABLE, definitions.nameOf(table), finding, "CHECKPOINT " + lake);
      } else {
        TableSurvey survey = new TableSurvey(catalog, transaction, table);
        TableHealth health = survey.health();
        tables.add(health);
        onTable(survey, health);
      }
    }
    tables.addAll(droppedTables(catalog, transaction.snapshot().id()));

    Options options = transaction.options();
    List<Snapshot> snapshots = catalog.read(SnapshotStore::all);
    Optional<String> span = options.global(LakeOption.EXPIRE_OLDER_THAN.key());
    String retention = span.filter(text -> !text.isBlank()).orElse(null);
    List<FileStore.Scheduled> scheduled = catalog.read(upkeep::scheduled);
    if (retention == null) {
      onNoRetention(snapshots.size(), tables);
    } else {
      onRetention(retention, Expiry.routine(options).among(snapshots).size());
    }
    Instant cutoff = options.deletionCutoff().orElse(Instant.MIN);
    long due = scheduled.stream().filter(file -> file.since().isBefore(cutoff)).count();
    if (due > 0) {
      onUnusedFiles(due, upkeep.ownership().doubtFromCatalog());
    }
    return new Health(
        transaction.snapshot(), snapshots.size(), retention, scheduled.size(), tables, advice);
  }

  static List<Table> byName(Definitions definitions) {
    return definitions.tables().stream()
        .sorted(Comparator.comparing(table -> definitions.nameOf(table).toString()))
        .toList();
  }

  /** A table that is replaced every day counts once. */
  private static List<TableHealth> droppedTables(Catalog catalog, long snapshot) {
    ObjectNames names = catalog.read(ObjectNames::read);
    Map<TableName, FileSizes> sizes = new TreeMap<>(Comparator.comparing(TableName::toString));
    for (Map.Entry<TableId, FileSizes> files : catalog.read(FileListing::sizesByTable).entrySet()) {
      ObjectNames.Naming last = names.at(files.getKey(), snapshot).orElse(null);
      if (last != null && last.end() <= snapshot) {
        TableName name = new TableName(requireNonNullElse(last.schema(), ""), last.name());
        sizes.merge(name, files.getValue(), FileSizes::plus);
      }
    }
    return sizes.entrySet().stream().map(each -> dropped(each.getKey(), each.getValue())).toList();
  }

  private static TableHealth dropped(TableName name, FileSizes files) {
    FileSizes none = FileSizes.NONE;
    List<FileSizes> noFiles = TableSurvey.histogramOf(List.of());
    return new TableHealth(name, true, null, 0, 0, 0, none, none, noFiles, null, List.of(), files);
  }

  private void onTable(TableSurvey survey, TableHealth health) {
    int small = survey.combinable().size();
    if (small > 0) {
      String limit = FileSizes.format(survey.smallFileLimit());
      String finding =
          "%s under %s could be merged into %s."
              .formatted(Counts.of(small, "file"), limit, Counts.of(survey.filesAfterCombining()));
      routine(survey, Kind.SMALL_FILES, finding);
    }
    if (!survey.heavilyDeleted().isEmpty()) {
      String finding = " of the rows in its files are deleted, and every scan reads past them.";
      routine(survey, Kind.HEAVY_DELETES, Counts.percent(health.deletedShare()) + finding);
    }
    if (survey.needsFlush()) {
      String finding =
          " rows and deletions are kept in the catalog, which is slower to scan than a file.";
      routine(survey, Kind.INLINED_ROWS, Counts.of(survey.inlinedCount()) + finding);
    }
    int keys = survey.table.partitioning().keys().size();
    if (survey.isTooFine(keys)) {
      String partitions = Counts.of(health.partitions().size(), "partition");
      String median = FileSizes.format(survey.medianPartitionBytes(keys));
      String finding =
          "Its %s are too fine for the data: the median holds %s.".formatted(partitions, median);
      String fix = coarsen(survey, keys - 1) + "; " + maintain(survey);
      suggest(Kind.FINE_PARTITIONS, survey.name, finding, fix);
    }
  }

  private void onNoRetention(long snapshots, List<TableHealth> tables) {
    long history = tables.stream().mapToLong(table -> table.history().bytes()).sum();
    String finding =
        "No retention is set, so every snapshot is kept for ever: %s so far, and %s that only history needs."
            .formatted(Counts.of(snapshots), FileSizes.format(history));
    String fix =
        "CALL %s.set_option('%s', '30 days')".formatted(lake, LakeOption.EXPIRE_OLDER_THAN.key());
    suggest(Kind.NO_RETENTION, null, finding, fix);
  }

  private void onRetention(String span, long old) {
    if (old > 0) {
      String finding =
          "The retention of %s is over for %s.".formatted(span, Counts.of(old, "snapshot"));
      onLake(Kind.OLD_SNAPSHOTS, finding, "expire_snapshots");
    }
  }

  private void onUnusedFiles(long due, Optional<String> doubt) {
    if (doubt.isEmpty()) {
      String finding = "No snapshot or reader needs %s any more.".formatted(Counts.of(due, "file"));
      onLake(Kind.UNUSED_FILES, finding, "cleanup_old_files");
    } else {
      String finding =
          "Cleanup leaves %s, because this catalog may share its data path: %s. Claim the path only if no other catalog needs its files."
              .formatted(Counts.of(due, "unused file"), doubt.get());
      suggest(Kind.UNCLAIMED_FILES, null, finding, "CALL %s.claim_data_path()".formatted(lake));
    }
  }

  private void suggest(Kind kind, @Nullable TableName table, String finding, String fix) {
    advice.add(new Advice(kind, table, finding, fix, false));
  }

  private void onLake(Kind kind, String finding, String procedure) {
    advice.add(new Advice(kind, null, finding, "CALL %s.%s()".formatted(lake, procedure), true));
  }

  private void routine(TableSurvey survey, Kind kind, String finding) {
    String text = survey.mayCompact() ? finding : finding + " Its option auto_compact is off.";
    advice.add(new Advice(kind, survey.name, text, maintain(survey), survey.mayCompact()));
  }

  private String maintain(TableSurvey survey) {
    String table =
        DuckSql.literal(survey.name.name())
            + (survey.name.schema().equals(Schema.MAIN)
                ? ""
                : ", schema => " + DuckSql.literal(survey.name.schema()));
    String allow =
        survey.mayCompact()
            ? ""
            : "CALL %s.set_option('auto_compact', true, table_name => %s); ".formatted(lake, table);
    return allow + "CALL %s.maintain(%s)".formatted(lake, table);
  }

  /** Drops keys from the end, until the partitions are few or large. */
  private String coarsen(TableSurvey survey, int keys) {
    if (survey.isTooFine(keys)) {
      return coarsen(survey, keys - 1);
    }
    List<PartitionSpec.Key> kept = survey.table.partitioning().keys().subList(0, keys);
    String list = new PartitionSpec(null, kept).sql(survey.table.columns());
    String change = keys == 0 ? "RESET PARTITIONED BY" : "SET PARTITIONED BY (" + list + ")";
    String schema = Names.quoteIfNeeded(survey.name.schema());
    return "ALTER TABLE %s.%s.%s %s"
        .formatted(lake, schema, Names.quoteIfNeeded(survey.name.name()), change);
  }
}
