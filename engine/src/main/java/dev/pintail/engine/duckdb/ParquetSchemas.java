package dev.pintail.engine.duckdb;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The top-level columns of Parquet files. */
final class ParquetSchemas {
  /**
   * One top-level column.
   *
   * @param typeName the type that DuckDB reads it as
   * @param leaves how many of the file's leaf columns it has
   */
  record TopColumn(String name, @Nullable Long fieldId, String typeName, int leaves) {}

  /** An element of a file's schema, in depth-first order. */
  private record Node(String name, int children, String typeName, @Nullable Long fieldId) {}

  private ParquetSchemas() {}

  /** By local path. The footers must be there. */
  static Map<String, List<TopColumn>> read(Scope scope, String files) {
    Map<String, Map<Long, Node>> nodes = new HashMap<>();
    scope.connection.forEachRow(
        "SELECT file_name, column_id, name, num_children, duckdb_type, field_id FROM parquet_schema(%s) WHERE column_id > 0"
            .formatted(files),
        row ->
            nodes
                .computeIfAbsent(row.getString(1), unused -> new TreeMap<>())
                .put(
                    row.getLong(2),
                    new Node(
                        row.getString(3),
                        row.getInt(4),
                        String.valueOf(row.getString(5)),
                        (Long) row.getObject(6))));
    Map<String, List<TopColumn>> schemas = new HashMap<>();
    nodes.forEach((file, all) -> schemas.put(file, topColumns(all.values().iterator())));
    return schemas;
  }

  private static List<TopColumn> topColumns(Iterator<Node> nodes) {
    List<TopColumn> columns = new ArrayList<>();
    while (nodes.hasNext()) {
      Node top = nodes.next();
      int leaves = top.children == 0 ? 1 : 0;
      for (int open = top.children; open > 0; open--) {
        int children = nodes.next().children;
        open += children;
        leaves += children == 0 ? 1 : 0;
      }
      columns.add(new TopColumn(top.name, top.fieldId, top.typeName, leaves));
    }
    return columns;
  }
}
