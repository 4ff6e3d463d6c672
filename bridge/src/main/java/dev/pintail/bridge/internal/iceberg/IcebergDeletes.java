package dev.pintail.bridge.internal.iceberg;

import static java.util.stream.Collectors.joining;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.pintail.bridge.internal.source.Deletes;
import dev.pintail.bridge.internal.source.FileMatch;
import dev.pintail.bridge.internal.source.SourceColumn;
import dev.pintail.bridge.internal.source.SourceFile;
import dev.pintail.bridge.internal.view.Workbench;
import dev.pintail.model.file.Deletions;
import dev.pintail.model.file.StoredFile;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.roaringbitmap.RoaringBitmap;

/** Finds the rows that Iceberg's Parquet delete files take from a data file. */
final class IcebergDeletes {
  private static final long MAX_CACHED_BYTES = 64 << 20;

  private final Workbench bench;

  /** One file of positions often serves many data files. */
  private final Cache<StoredFile, Map<String, RoaringBitmap>> positions =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(MAX_CACHED_BYTES)
          .weigher(
              (StoredFile file, Map<String, RoaringBitmap> byPath) ->
                  byPath.values().stream().mapToInt(RoaringBitmap::getSizeInBytes).sum())
          .build();

  IcebergDeletes(Workbench bench) {
    this.bench = bench;
  }

  /** {@code target} is the data file's path, as Iceberg's metadata spells it. */
  Deletes byPosition(StoredFile deletes, String target) {
    return new Deletes(
        deletes.path(),
        deletes.path(),
        file ->
            positions.get(deletes, this::readPositions).getOrDefault(target, new RoaringBitmap()));
  }

  /** Rows go if they equal one of the delete file's in all of {@code keys}. NULL equals NULL. */
  Deletes byValue(StoredFile deletes, List<SourceColumn> keys) {
    String equal =
        IntStream.range(0, keys.size())
            .mapToObj(i -> "data.c" + i + " IS NOT DISTINCT FROM gone.c" + i)
            .collect(joining(" AND "));
    SourceFile gone = new SourceFile(deletes, Map.of(), false, List.of());
    return new Deletes(
        deletes.path(),
        deletes.path(),
        file -> {
          RoaringBitmap found = new RoaringBitmap();
          bench.forEachRow(
              scope ->
                  "SELECT data.pos FROM (%s) data SEMI JOIN (%s) gone ON %s"
                      .formatted(
                          FileMatch.select(bench, scope, file, keys),
                          FileMatch.select(bench, scope, gone, keys),
                          equal),
              row -> found.add(Deletions.position(row.getLong(1))));
          return found;
        });
  }

  private Map<String, RoaringBitmap> readPositions(StoredFile file) {
    Map<String, RoaringBitmap> byPath = new HashMap<>();
    bench.read(
        file,
        "SELECT file_path, pos FROM %s",
        row ->
            byPath
                .computeIfAbsent(row.getString(1), unused -> new RoaringBitmap())
                .add(Deletions.position(row.getLong(2))));
    return byPath;
  }
}
