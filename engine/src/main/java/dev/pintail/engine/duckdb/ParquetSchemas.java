package dev.pintail.engine.duckdb;

import com.github.benmanes.caffeine.cache.Cache;
import dev.pintail.model.LakePaths;
import dev.pintail.model.StoredFile;
import dev.pintail.storage.Storage;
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
   * @param innerIds the field ids inside it, in depth-first order
   */
  record TopColumn(
      String name, @Nullable Long fieldId, String typeName, int leaves, List<Long> innerIds) {}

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

  /** The schema of each file. It is remembered if the file's name can never be used again. */
  static Map<StoredFile, List<TopColumn>> of(Scope scope, Storage storage, List<StoredFile> files) {
    Cache<StoredFile, List<TopColumn>> cache = scope.connection.database.fileSchemas;
    files.stream().filter(file -> !LakePaths.isWriterNamed(file.path())).forEach(cache::invalidate);
    return cache.getAll(
        files,
        unknown -> {
          LocalFiles local = new LocalFiles(scope, storage, List.copyOf(unknown)).fetchFooters();
          Map<String, List<TopColumn>> byPath = read(scope, local.sql());
          Map<List<TopColumn>, List<TopColumn>> shared = new HashMap<>();
          Map<StoredFile, List<TopColumn>> schemas = new HashMap<>();
          for (StoredFile file : unknown) {
            schemas.put(
                file,
                shared.computeIfAbsent(
                    byPath.getOrDefault(local.pathOf(file), List.of()), schema -> schema));
          }
          return schemas;
        });
  }

  private static List<TopColumn> topColumns(Iterator<Node> nodes) {
    List<TopColumn> columns = new ArrayList<>();
    while (nodes.hasNext()) {
      Node top = nodes.next();
      int leaves = top.children == 0 ? 1 : 0;
      List<Long> innerIds = new ArrayList<>();
      for (int open = top.children; open > 0; open--) {
        Node inner = nodes.next();
        open += inner.children;
        leaves += inner.children == 0 ? 1 : 0;
        if (inner.fieldId != null) {
          innerIds.add(inner.fieldId);
        }
      }
      columns.add(new TopColumn(top.name, top.fieldId, top.typeName, leaves, innerIds));
    }
    return columns;
  }
}
