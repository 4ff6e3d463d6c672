package dev.pintail.engine.duckdb;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.pintail.engine.duckdb.ParquetSchemas.TopColumn;
import dev.pintail.model.Column;
import dev.pintail.model.ColumnStats;
import dev.pintail.model.ExternalFile;
import dev.pintail.model.ExternalFile.FileField;
import dev.pintail.model.GeometryBounds;
import dev.pintail.model.LakeException;
import dev.pintail.model.LakePaths;
import dev.pintail.model.NameMapping;
import dev.pintail.model.StoredFile;
import dev.pintail.model.Type;
import dev.pintail.model.TypeKind;
import dev.pintail.model.ValueText;
import dev.pintail.model.Values;
import dev.pintail.scan.FileTask;
import dev.pintail.storage.Storage;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads the columns and statistics of Parquet files that others wrote. */
public final class ParquetFooters {
  private static final int FILES_PER_QUERY = 500;

  /** The statistics of one leaf in one row group. */
  private record Chunk(
      long values,
      @Nullable Long nulls,
      @Nullable String min,
      @Nullable String max,
      long bytes,
      @Nullable Long nans,
      @Nullable GeometryBounds box) {}

  private ParquetFooters() {}

  /** The files that match any of the paths or globs, each once. */
  public static List<ExternalFile> read(
      DuckConnection connection, Storage storage, List<String> patterns) {
    Map<String, StoredFile> files = new LinkedHashMap<>();
    for (String pattern : patterns) {
      FilePatterns.expand(connection, storage, pattern)
          .forEach(
              file ->
                  files.putIfAbsent(
                      storage.identity(file.path()),
                      new StoredFile(file.path(), file.size(), null, null)));
    }
    List<StoredFile> all = List.copyOf(files.values());
    List<ExternalFile> described = new ArrayList<>();
    for (int start = 0; start < all.size(); start += FILES_PER_QUERY) {
      try (Scope scope = connection.scope()) {
        described.addAll(
            describe(
                scope, storage, all.subList(start, Math.min(all.size(), start + FILES_PER_QUERY))));
      }
    }
    return described;
  }

  /**
   * By path, mappings for the plan's files that have neither a mapping nor field ids. Their columns
   * go by position.
   */
  static Map<String, NameMapping> positionalMappings(
      Scope scope, Storage storage, List<FileTask> tasks, List<Column> columns) {
    List<StoredFile> suspects =
        tasks.stream()
            .filter(task -> task.mapping() == null && !LakePaths.isWriterNamed(task.file().path()))
            .map(task -> task.file().stored())
            .toList();
    Map<String, NameMapping> mappings = new HashMap<>();
    if (suspects.isEmpty()) {
      return mappings;
    }
    Map<StoredFile, List<TopColumn>> schemas = ParquetSchemas.of(scope, storage, suspects);
    for (StoredFile file : suspects) {
      List<TopColumn> found = requireNonNull(schemas.get(file));
      if (found.stream().anyMatch(column -> column.fieldId() == null)) {
        mappings.put(
            file.path(),
            NameMapping.byPosition(found.stream().map(TopColumn::name).toList(), columns));
      }
    }
    return mappings;
  }

  static List<ExternalFile> describe(Scope scope, Storage storage, List<StoredFile> files) {
    LocalFiles opened = new LocalFiles(scope, storage, files).fetchFooters();
    String list = opened.sql();
    Map<String, List<TopColumn>> schemas = ParquetSchemas.read(scope, list);
    Map<String, Map<Integer, List<Chunk>>> chunks = new HashMap<>();
    scope.connection.forEachRow(
        "SELECT file_name, column_id, num_values, stats_null_count, stats_min_value, stats_max_value, total_compressed_size, stats_nan_count, geo_types, geo_bbox.* FROM parquet_metadata(%s)"
            .formatted(list),
        row ->
            chunks
                .computeIfAbsent(row.getString(1), unused -> new HashMap<>())
                .computeIfAbsent(row.getInt(2), unused -> new ArrayList<>())
                .add(
                    new Chunk(
                        row.getLong(3),
                        (Long) row.getObject(4),
                        row.getString(5),
                        row.getString(6),
                        row.getLong(7),
                        (Long) row.getObject(8),
                        box(row))));
    Map<String, long[]> sizes = new HashMap<>();
    scope.connection.forEachRow(
        "SELECT file_name, num_rows, footer_size FROM parquet_file_metadata(%s)".formatted(list),
        row -> sizes.put(row.getString(1), new long[] {row.getLong(2), row.getLong(3)}));

    List<ExternalFile> described = new ArrayList<>();
    for (StoredFile file : files) {
      String local = opened.pathOf(file);
      Map<Integer, List<Chunk>> byLeaf = chunks.getOrDefault(local, Map.of());
      List<FileField> fields = new ArrayList<>();
      int firstLeaf = 0;
      for (TopColumn column : schemas.getOrDefault(local, List.of())) {
        Type type = DuckTypes.parse(column.typeName()).orElse(null);
        AtomicInteger nextLeaf = new AtomicInteger(firstLeaf);
        // A variant is one leaf to us, and many in the file.
        boolean leavesMatch = type != null && leafCount(type) == column.leaves();
        fields.add(
            type == null
                ? new FileField(
                    column.name(), null, column.typeName(), List.of(), ColumnStats.UNKNOWN)
                : field(
                    column.name(),
                    type,
                    () ->
                        leavesMatch
                            ? byLeaf.getOrDefault(nextLeaf.getAndIncrement(), List.of())
                            : List.of()));
        firstLeaf += column.leaves();
      }
      long[] size = requireNonNull(sizes.get(local));
      described.add(
          new ExternalFile(
              new StoredFile(file.path(), file.size(), size[1], null), size[0], fields));
    }
    return described;
  }

  private static int leafCount(Type type) {
    return type.isNested()
        ? type.fields().stream().mapToInt(field -> leafCount(field.type())).sum()
        : 1;
  }

  private static FileField field(String name, Type type, Supplier<List<Chunk>> nextLeaf) {
    List<FileField> children = new ArrayList<>();
    type.fields().forEach(child -> children.add(field(child.name(), child.type(), nextLeaf)));
    return new FileField(
        name,
        type,
        type.sql(),
        children,
        type.isNested() ? ColumnStats.UNKNOWN : combine(type, nextLeaf.get()));
  }

  private static ColumnStats combine(Type type, List<Chunk> chunks) {
    if (chunks.isEmpty()) {
      return ColumnStats.UNKNOWN;
    }
    Long nulls = sum(chunks, Chunk::nulls);
    Long nans = sum(chunks, Chunk::nans);
    long total = chunks.stream().mapToLong(Chunk::values).sum();
    List<Chunk> withValues =
        chunks.stream().filter(chunk -> chunk.nulls == null || chunk.nulls < chunk.values).toList();
    String box =
        type.kind() == TypeKind.GEOMETRY && withValues.stream().allMatch(chunk -> chunk.box != null)
            ? withValues.stream()
                .map(chunk -> requireNonNull(chunk.box))
                .reduce(GeometryBounds::union)
                .map(GeometryBounds::format)
                .orElse(null)
            : null;
    boolean counted = nulls != null && nulls <= total;
    return new ColumnStats(
        chunks.stream().mapToLong(Chunk::bytes).sum(),
        counted ? total - requireNonNull(nulls) : null,
        counted ? nulls : null,
        extreme(type, withValues, Chunk::min, -1),
        extreme(type, withValues, Chunk::max, 1),
        (nans == null || !type.kind().isFloat()) ? null : nans > 0,
        box);
  }

  private static @Nullable Long sum(List<Chunk> chunks, Function<Chunk, @Nullable Long> count) {
    return chunks.stream().map(count).anyMatch(Objects::isNull)
        ? null
        : chunks.stream().mapToLong(chunk -> requireNonNull(count.apply(chunk))).sum();
  }

  /** Null unless every row group has a bound that can be trusted. */
  private static @Nullable String extreme(
      Type type, List<Chunk> chunks, Function<Chunk, @Nullable String> bound, int direction) {
    Object best = null;
    for (Chunk chunk : ColumnStats.hasBounds(type) ? chunks : List.<Chunk>of()) {
      String text = bound.apply(chunk);
      // DuckDB escapes a string bound that was cut inside a character.
      if (text == null
          || (type.kind() != TypeKind.BLOB && text.contains("\\x"))
          || (type.kind().isFloat() && text.contains("nan"))) {
        return null;
      }
      try {
        Object value = ValueText.parse(type, text);
        best =
            best == null || Integer.signum(Values.compare(type, value, best)) == direction
                ? value
                : best;
      } catch (LakeException notOfThisType) {
        return null;
      }
    }
    return best == null ? null : ValueText.format(type, best);
  }

  private static @Nullable GeometryBounds box(ResultSet row) throws SQLException {
    java.sql.Array kinds = row.getArray("geo_types");
    if (kinds == null) {
      return null;
    }
    Map<String, Double> edges = new HashMap<>();
    for (String edge : GeometryBounds.EDGES) {
      if (row.getObject(edge) instanceof Double value) {
        edges.put(edge, value);
      }
    }
    return new GeometryBounds(
        edges, Arrays.stream((Object[]) kinds.getArray()).map(String::valueOf).collect(toSet()));
  }
}
