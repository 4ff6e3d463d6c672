package dev.pintail.engine.internal.parquet;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import dev.pintail.engine.query.DuckConnection;
import dev.pintail.model.LakeException;
import dev.pintail.model.Type;
import dev.pintail.model.TypeKind;
import dev.pintail.model.file.ColumnStats;
import dev.pintail.model.file.GeometryBounds;
import dev.pintail.model.value.ValueText;
import dev.pintail.model.value.Values;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What a footer says of one leaf column in one row group.
 *
 * @param exact false if the writer says that a bound is not one of the values
 */
record ChunkStats(
    long rows,
    long values,
    @Nullable Long nulls,
    @Nullable String min,
    @Nullable String max,
    boolean exact,
    long bytes,
    @Nullable Long nans,
    @Nullable GeometryBounds box) {

  /** By local path, and then by the leaf's number. The footers must be there. */
  static Map<String, Map<Integer, List<ChunkStats>>> read(DuckConnection connection, String files) {
    Map<String, Map<Integer, List<ChunkStats>>> chunks = new HashMap<>();
    connection.forEachRow(
        """
        SELECT file_name, column_id, row_group_num_rows, num_values, stats_null_count,
          stats_min_value, stats_max_value, min_is_exact IS NOT false AND max_is_exact IS NOT false,
          total_compressed_size, stats_nan_count, geo_types, geo_bbox.*
        FROM parquet_metadata(%s)
        """
            .formatted(files),
        row ->
            chunks
                .computeIfAbsent(row.getString(1), unused -> new HashMap<>())
                .computeIfAbsent(row.getInt(2), unused -> new ArrayList<>())
                .add(
                    new ChunkStats(
                        row.getLong(3),
                        row.getLong(4),
                        count(row.getObject(5)),
                        row.getString(6),
                        row.getString(7),
                        row.getBoolean(8),
                        row.getLong(9),
                        count(row.getObject(10)),
                        box(row))));
    return chunks;
  }

  /** For a column that the schema does not allow to be NULL. */
  ChunkStats withoutNulls() {
    return new ChunkStats(rows, values, 0L, min, max, exact, bytes, nans, box);
  }

  ChunkStats withoutBounds() {
    return new ChunkStats(rows, values, nulls, null, null, exact, bytes, nans, null);
  }

  /** The statistics of a whole file's leaf. */
  static ColumnStats combine(Type type, List<ChunkStats> chunks) {
    if (chunks.isEmpty()) {
      return ColumnStats.UNKNOWN;
    }
    Long nulls = sum(chunks, ChunkStats::nulls);
    Long nans = sum(chunks, ChunkStats::nans);
    long total = chunks.stream().mapToLong(ChunkStats::values).sum();
    List<ChunkStats> withValues =
        chunks.stream()
            .filter(chunk -> chunk.values > requireNonNullElse(chunk.nulls, 0L))
            .toList();
    String box =
        type.kind() == TypeKind.GEOMETRY && withValues.stream().allMatch(chunk -> chunk.box != null)
            ? withValues.stream()
                .map(chunk -> requireNonNull(chunk.box))
                .reduce(GeometryBounds::union)
                .map(GeometryBounds::format)
                .orElse(null)
            : null;
    boolean counted = nulls != null && nulls <= total;
    String min = extreme(type, withValues, ChunkStats::min, -1);
    String max = extreme(type, withValues, ChunkStats::max, 1);
    // A NaN as one bound may have hidden values from the other.
    boolean bounded = min != null && max != null;
    return new ColumnStats(
        chunks.stream().mapToLong(ChunkStats::bytes).sum(),
        counted ? total - requireNonNull(nulls) : null,
        counted ? nulls : null,
        bounded ? min : null,
        bounded ? max : null,
        (nans == null || !type.kind().isFloat()) ? null : nans > 0,
        box);
  }

  /** Some writers say -1 for a count that they do not know. */
  private static @Nullable Long count(@Nullable Object given) {
    return given instanceof Long count && count >= 0 ? count : null;
  }

  private static @Nullable Long sum(
      List<ChunkStats> chunks, Function<ChunkStats, @Nullable Long> count) {
    return chunks.stream().map(count).anyMatch(Objects::isNull)
        ? null
        : chunks.stream().mapToLong(chunk -> requireNonNull(count.apply(chunk))).sum();
  }

  /** Null unless every row group has a bound that can be trusted. */
  private static @Nullable String extreme(
      Type type,
      List<ChunkStats> chunks,
      Function<ChunkStats, @Nullable String> bound,
      int direction) {
    boolean isText = type.kind() == TypeKind.VARCHAR || type.kind() == TypeKind.JSON;
    Object best = null;
    for (ChunkStats chunk : ColumnStats.hasBounds(type) ? chunks : List.<ChunkStats>of()) {
      String text = bound.apply(chunk);
      // DuckDB escapes a string bound that was cut inside a character. As a reader of the lake, it
      // answers min() and max() of the other types from their bounds.
      if (text == null
          || (isText ? text.contains("\\x") : !chunk.exact)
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
    // A box on the globe may reach across the antimeridian, which a lake's cannot.
    if (kinds == null || row.getDouble("xmin") > row.getDouble("xmax")) {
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
