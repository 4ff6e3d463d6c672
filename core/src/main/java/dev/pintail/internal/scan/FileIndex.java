package dev.pintail.internal.scan;

import static java.util.Objects.requireNonNullElse;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.pintail.internal.catalog.Catalog;
import dev.pintail.internal.catalog.store.FileStore;
import dev.pintail.internal.catalog.store.TableHistory;
import dev.pintail.model.Column;
import dev.pintail.model.FileId;
import dev.pintail.model.PartitionSpec;
import dev.pintail.model.Table;
import dev.pintail.model.Type;
import dev.pintail.model.file.ColumnStats;
import dev.pintail.model.file.DataFile;
import dev.pintail.model.file.TableLayout;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Per-file facts in the order of a layout's files. A file's facts never change, so only those of
 * new files are read.
 */
final class FileIndex {
  static final int BLOCK_FILES = 128;

  private static final long MAX_CACHED_ENTRIES = Runtime.getRuntime().maxMemory() / 16 / 100;

  private final Catalog catalog;
  private final Cache<Object, List<?>> cache =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(MAX_CACHED_ENTRIES)
          .weigher((Object key, List<?> facts) -> 1 + facts.size())
          .build();

  private record BoundsKey(long generation, long columnId, Type type) {}

  private record BlocksKey(BoundsKey files) {}

  private record BucketKey(long generation, PartitionSpec spec, int keyIndex, Type type) {}

  FileIndex(Catalog catalog) {
    this.catalog = catalog;
  }

  /** The list ends before any files that are not committed. */
  List<Bounds> bounds(Table table, TableLayout layout, Column column) {
    return facts(
        new BoundsKey(layout.generation(), column.id(), column.type()),
        layout,
        firstId -> {
          Map<FileId, ColumnStats> stats =
              catalog.readAbout(
                  layout,
                  session -> FileStore.columnStats(session, table.id(), column.id(), firstId));
          return file -> Bounds.of(stats.get(file.id()), column.type(), file.recordCount());
        });
  }

  /**
   * The bounds of each full block of {@link #BLOCK_FILES} files. Files that were written together
   * tend to hold like values, so most blocks are skipped whole.
   */
  List<Bounds> blockBounds(TableLayout layout, Column column, List<Bounds> files) {
    Object key = new BlocksKey(new BoundsKey(layout.generation(), column.id(), column.type()));
    List<Bounds> known = known(key);
    int blocks = files.size() / BLOCK_FILES;
    if (known.size() >= blocks) {
      return known.subList(0, blocks);
    }
    List<Bounds> all = new ArrayList<>(known);
    for (int block = known.size(); block < blocks; block++) {
      all.add(
          Bounds.spanning(
              column.type(), files.subList(block * BLOCK_FILES, (block + 1) * BLOCK_FILES)));
    }
    cache.put(key, all);
    return all;
  }

  /**
   * The bucket of each file under one key of the table's partitioning, or -1 where it is not
   * proven.
   */
  List<Integer> buckets(Table table, TableLayout layout, int keyIndex, Column column) {
    PartitionSpec spec = table.partitioning();
    return facts(
        new BucketKey(layout.generation(), spec, keyIndex, column.type()),
        layout,
        firstId -> {
          // A change of type can change a value's hash.
          TableHistory history =
              catalog.readAbout(layout, session -> TableHistory.read(session, table.id()));
          boolean sameHash =
              history.keptItsType(column.id())
                  && history.columnsAt(layout.loadedAt()).stream()
                      .anyMatch(
                          stored ->
                              stored.id() == column.id() && stored.type().equals(column.type()));
          Map<FileId, List<@Nullable String>> values =
              sameHash
                  ? catalog.readAbout(
                      layout, session -> FileStore.partitionValues(session, table.id(), firstId))
                  : Map.of();
          return file -> {
            List<@Nullable String> own = values.getOrDefault(file.id(), List.of());
            // Nobody checks an added file against the bucket in its path.
            boolean proven =
                file.mappingId() == null
                    && Objects.equals(file.partitionId(), spec.id())
                    && own.size() == spec.keys().size();
            String bucket = proven ? own.get(keyIndex) : null;
            return bucket != null && bucket.matches("\\d{1,9}") ? Integer.parseInt(bucket) : -1;
          };
        });
  }

  private <T> List<T> facts(
      Object key, TableLayout layout, LongFunction<Function<DataFile, T>> loadFrom) {
    List<T> known = known(key);
    List<DataFile> files = layout.files();
    int committed = files.size();
    while (committed > 0 && !files.get(committed - 1).id().isCommitted()) {
      committed--;
    }
    if (known.size() >= committed) {
      return known.subList(0, committed);
    }
    Function<DataFile, T> factOf = loadFrom.apply(files.get(known.size()).id().value());
    List<T> all = new ArrayList<>(known);
    files.subList(known.size(), committed).forEach(file -> all.add(factOf.apply(file)));
    cache.put(key, all);
    return all;
  }

  @SuppressWarnings("unchecked") // Each kind of key has one kind of fact.
  private <T> List<T> known(Object key) {
    return (List<T>) requireNonNullElse(cache.getIfPresent(key), List.of());
  }
}
