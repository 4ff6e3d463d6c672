package dev.pintail.engine.internal.parquet;

import static java.util.stream.Collectors.toSet;

import dev.pintail.engine.query.DuckConnection;
import dev.pintail.model.LakeException;
import dev.pintail.model.Type;
import dev.pintail.model.TypeKind;
import dev.pintail.model.file.ChunkStats;
import dev.pintail.model.file.ColumnStats;
import dev.pintail.model.file.GeometryBounds;
import dev.pintail.model.value.ValueText;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What DuckDB reads in a footer of one leaf column in one row group.
 *
 * @param exact false if the writer says that a bound is not one of the values
 */
record FooterChunk(long rows, boolean exact, ChunkStats stats) {
  /** By local path, and then by the leaf's number. The footers must be there. */
  static Map<String, Map<Integer, List<FooterChunk>>> read(
      DuckConnection connection, String files) {
    Map<String, Map<Integer, List<FooterChunk>>> chunks = new HashMap<>();
    connection.forEachRow(
        """
        SELECT file_name, column_id, row_group_num_rows, min_is_exact IS NOT false AND max_is_exact IS NOT false,
          total_compressed_size, num_values, if(num_values = 0, 0, stats_null_count), stats_min_value, stats_max_value,
          if(stats_nan_count >= 0, stats_nan_count > 0, NULL), geo_types, geo_bbox.*
        FROM parquet_metadata(%s)
        """
            .formatted(files),
        row ->
            chunks
                .computeIfAbsent(row.getString(1), unused -> new HashMap<>())
                .computeIfAbsent(row.getInt(2), unused -> new ArrayList<>())
                .add(new FooterChunk(row.getLong(3), row.getBoolean(4), stats(row))));
    return chunks;
  }

  /**
   * Its statistics for a leaf of this type.
   *
   * @param sound whether the writer is known to order bounds as the type does
   * @param required whether the schema rules out NULL
   */
  ChunkStats as(Type type, boolean sound, boolean required) {
    return new ChunkStats(
        stats.bytes(),
        stats.values(),
        required ? (Long) 0L : stats.nulls(),
        sound ? bound(type, stats.min()) : null,
        sound ? bound(type, stats.max()) : null,
        stats.containsNan(),
        sound ? stats.box() : null);
  }

  private @Nullable String bound(Type type, @Nullable String text) {
    boolean isText = type.kind() == TypeKind.VARCHAR || type.kind() == TypeKind.JSON;
    // DuckDB escapes a string bound that was cut inside a character. As a reader of the lake, it
    // answers min() and max() of the other types from their bounds.
    if (text == null || !ColumnStats.hasBounds(type) || (isText ? text.contains("\\x") : !exact)) {
      return null;
    }
    try {
      return ValueText.format(type, ValueText.parse(type, text));
    } catch (LakeException notOfThisType) {
      return null;
    }
  }

  private static ChunkStats stats(ResultSet row) throws SQLException {
    return new ChunkStats(
        row.getLong(5),
        row.getLong(6),
        (Long) row.getObject(7),
        row.getString(8),
        row.getString(9),
        (Boolean) row.getObject(10),
        box(row));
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
