package dev.pintail.internal.maintenance;

import static dev.pintail.maintenance.TableHealth.SIZE_CLASSES;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.pintail.internal.catalog.Catalog;
import dev.pintail.internal.catalog.store.FileStore;
import dev.pintail.internal.catalog.store.TableHistory;
import dev.pintail.maintenance.TableHealth;
import dev.pintail.model.FileId;
import dev.pintail.model.Options;
import dev.pintail.model.PartitionId;
import dev.pintail.model.PartitionSpec;
import dev.pintail.model.Table;
import dev.pintail.model.TableName;
import dev.pintail.model.file.DataFile;
import dev.pintail.model.file.DeleteFile;
import dev.pintail.model.file.InlinedRow;
import dev.pintail.model.file.TableLayout;
import dev.pintail.model.value.FileSizes;
import dev.pintail.model.value.ValueSizes;
import dev.pintail.transaction.Transaction;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One table's files, and what maintenance should do with them. Advice and maintenance both come
 * from here, so what has been maintained draws no more advice.
 */
final class TableSurvey {
  /** Merging is advised once it would save this many files. */
  private static final int SURPLUS_FILES = 4;

  private static final double HEAVY_DELETES = 0.2;
  private static final int MANY_INLINED_ROWS = 1_000;
  private static final long MANY_INLINED_BYTES = 8 << 20;
  private static final int MANY_PARTITIONS = 10;

  final Table table;
  final TableName name;
  private final TableLayout layout;
  private final long snapshot;
  private final Options options;
  private final TableHistory history;
  private final Map<FileId, List<@Nullable String>> partitionValues;
  private final List<DataFile> files;
  private final Map<FileId, Long> deleted = new HashMap<>();

  TableSurvey(Catalog catalog, Transaction transaction, Table table) {
    this.table = table;
    this.name = transaction.definitions().nameOf(table);
    this.layout = transaction.layout(table);
    this.snapshot = transaction.snapshot().id();
    this.options = transaction.options();
    this.history = catalog.read(session -> TableHistory.read(session, table.id()));
    this.files = layout.files().stream().filter(file -> file.isVisibleAt(snapshot)).toList();
    this.partitionValues =
        files.stream().anyMatch(file -> file.partitionId() != null)
            ? catalog.read(session -> FileStore.partitionValues(session, table.id(), 0))
            : Map.of();
    files.forEach(file -> deleted.put(file.id(), layout.deletedCount(file.id(), snapshot)));
  }

  TableHealth health() {
    long inlined = inlinedVersions().filter(row -> row.isVisibleAt(snapshot)).count();
    long deletedRows = files.stream().mapToLong(this::deletedIn).sum();
    FileSizes data = sizeOf(files);
    FileSizes deletes =
        deleteSizes(files.stream().map(file -> layout.deleteFilesAt(file.id(), snapshot)));
    FileSizes all =
        sizeOf(layout.files()).plus(deleteSizes(layout.deleteFiles().values().stream()));
    PartitionSpec spec = table.partitioning();
    List<String> keys = spec.directoryKeys(table.columns());
    return new TableHealth(
        name,
        false,
        table.comment(),
        files.stream().mapToLong(DataFile::recordCount).sum() - deletedRows + inlined,
        inlined,
        deletedRows,
        data,
        deletes,
        histogramOf(files),
        spec.isPartitioned() ? spec.sql(table.columns()) : null,
        partitions(keys.size()).entrySet().stream()
            .map(entry -> new TableHealth.Partition(nameOf(keys, entry.getKey()), entry.getValue()))
            .sorted(Comparator.comparingLong(partition -> -partition.size().bytes()))
            .toList(),
        all.minus(data).minus(deletes));
  }

  static List<FileSizes> histogramOf(List<DataFile> files) {
    List<FileSizes> classes =
        new ArrayList<>(Collections.nCopies(SIZE_CLASSES.size(), FileSizes.NONE));
    for (DataFile file : files) {
      long size = file.stored().size();
      int index = (int) SIZE_CLASSES.stream().filter(smaller -> smaller.below() <= size).count();
      classes.set(index, classes.get(index).plus(new FileSizes(1, size)));
    }
    return classes;
  }

  boolean mayCompact() {
    return options.compacts(table);
  }

  /** Rows and deletions in the catalog, ended ones included: every scan passes over them all. */
  long inlinedCount() {
    return inlinedVersions().count()
        + layout.files().stream()
            .mapToLong(file -> layout.inlinedDeletionsOf(file.id()).count())
            .sum();
  }

  boolean needsFlush() {
    return inlinedCount() >= MANY_INLINED_ROWS
        || inlinedVersions().mapToLong(row -> ValueSizes.of(row.values())).sum()
            >= MANY_INLINED_BYTES;
  }

  /** The files with many deleted rows, if the table as a whole has many. */
  List<DataFile> heavilyDeleted() {
    return isHeavy(files)
        ? files.stream().filter(file -> isHeavy(List.of(file))).toList()
        : List.of();
  }

  /** The small files that could be combined with others, if there are enough to be worth it. */
  List<DataFile> combinable() {
    List<DataFile> all = groupsOfSmallFiles().stream().flatMap(List::stream).toList();
    return all.size() - filesAfterCombining() >= SURPLUS_FILES ? all : List.of();
  }

  long filesAfterCombining() {
    long target = options.fileOptions(table).targetSize();
    return groupsOfSmallFiles().stream()
        .mapToLong(group -> sizeOf(group).bytes() / target + 1)
        .sum();
  }

  /** Whether a small file must be rewritten before it can be merged. */
  boolean needsRewrite(DataFile file) {
    return deletedIn(file) > 0 || isPartitionedMoreFinely(file);
  }

  /** Whether the file is from a former partitioning that had all of today's keys, and more. */
  boolean isPartitionedMoreFinely(DataFile file) {
    return coarserValues(file) != null;
  }

  long smallFileLimit() {
    return Math.min(TableHealth.SMALL_FILE_BYTES, options.fileOptions(table).targetSize() / 2 + 1);
  }

  /** Whether the first keys of the partitioning make many partitions, most of them small. */
  boolean isTooFine(int keyCount) {
    return partitions(keyCount).size() >= MANY_PARTITIONS
        && medianPartitionBytes(keyCount) < TableHealth.SMALL_FILE_BYTES;
  }

  long medianPartitionBytes(int keyCount) {
    long[] sizes =
        partitions(keyCount).values().stream().mapToLong(FileSizes::bytes).sorted().toArray();
    return sizes[sizes.length / 2];
  }

  private Map<List<@Nullable String>, FileSizes> partitions(int keyCount) {
    Map<List<@Nullable String>, FileSizes> sizes = new LinkedHashMap<>();
    for (DataFile file : keyCount == 0 ? List.<DataFile>of() : files) {
      List<@Nullable String> values = valuesOf(file);
      if (Objects.equals(file.partitionId(), table.partitioning().id())
          && values.size() >= keyCount) {
        sizes.merge(
            values.subList(0, keyCount), new FileSizes(1, file.stored().size()), FileSizes::plus);
      }
    }
    return sizes;
  }

  /** The small files that would end up together, where that is more than one. */
  private List<List<DataFile>> groupsOfSmallFiles() {
    long limit = smallFileLimit();

    Map<Compaction.Group, List<DataFile>> groups = new LinkedHashMap<>();
    for (DataFile file : files) {
      if (file.stored().size() < limit) {
        List<@Nullable String> coarser = coarserValues(file);
        boolean isRewritten = coarser != null || deletedIn(file) > 0;
        long definedAt = history.unchangedSince(isRewritten ? snapshot : file.lastSnapshot());
        Compaction.Group group =
            coarser != null
                ? new Compaction.Group(definedAt, table.partitioning().idForFiles(), coarser)
                : new Compaction.Group(definedAt, file.partitionId(), valuesOf(file));
        groups.computeIfAbsent(group, unused -> new ArrayList<>()).add(file);
      }
    }
    return groups.values().stream().filter(group -> group.size() > 1).toList();
  }

  /** The partition of today that holds all of a file of a finer partitioning; else null. */
  private @Nullable List<@Nullable String> coarserValues(DataFile file) {
    PartitionId specId = file.partitionId();
    if (specId == null || specId.equals(table.partitioning().id())) {
      return null;
    }
    List<PartitionSpec.Key> former = history.partitioning(specId).keys();
    List<PartitionSpec.Key> keys = table.partitioning().keys();
    List<@Nullable String> values = valuesOf(file);
    if (!former.containsAll(keys) || values.size() != former.size()) {
      return null;
    }
    return keys.stream().<@Nullable String>map(key -> values.get(former.indexOf(key))).toList();
  }

  private List<@Nullable String> valuesOf(DataFile file) {
    return partitionValues.getOrDefault(file.id(), List.of());
  }

  private boolean isHeavy(List<DataFile> some) {
    long gone = some.stream().mapToLong(this::deletedIn).sum();
    long rows = some.stream().mapToLong(DataFile::recordCount).sum();
    return gone > 0 && (double) gone >= HEAVY_DELETES * (double) rows;
  }

  private long deletedIn(DataFile file) {
    return deleted.getOrDefault(file.id(), 0L);
  }

  private Stream<InlinedRow> inlinedVersions() {
    return layout.inlinedTables().stream().flatMap(inlined -> inlined.rows().stream());
  }

  private static FileSizes sizeOf(List<DataFile> some) {
    return FileSizes.of(some.stream().map(DataFile::stored));
  }

  private static FileSizes deleteSizes(Stream<List<DeleteFile>> some) {
    return FileSizes.of(some.flatMap(List::stream).map(DeleteFile::stored));
  }

  private static String nameOf(List<String> keys, List<@Nullable String> values) {
    return IntStream.range(0, keys.size())
        .mapToObj(i -> keys.get(i) + "=" + requireNonNullElse(values.get(i), "NULL"))
        .collect(joining("/"));
  }
}
