package dev.pintail.catalog;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** The paths of all files that the catalog knows, whichever table or snapshot they belong to. */
public final class FileInventory {
  private final CatalogSession session;
  private final String dataPath;
  private final Map<Long, String> schemaDirectories = new HashMap<>();
  private final Map<Long, String> tableDirectories = new HashMap<>();

  public FileInventory(CatalogSession session, String dataPath) {
    this.session = session;
    this.dataPath = dataPath;
    session.query(
        "SELECT schema_id, path, path_is_relative FROM ducklake_schema",
        row -> schemaDirectories.put(row.number(1), row.path(2, dataPath)) == null);
    session.query(
        "SELECT table_id, path, path_is_relative, schema_id FROM ducklake_table",
        row ->
            tableDirectories.put(
                    row.number(1),
                    row.path(2, schemaDirectories.getOrDefault(row.number(4), dataPath)))
                == null);
  }

  /** The directories of the tables that some snapshot has and, if asked, of the schemas. */
  public Set<String> directories(boolean ofSchemasToo) {
    Set<String> directories = new HashSet<>(tableDirectories.values());
    directories.addAll(ofSchemasToo ? schemaDirectories.values() : List.of());
    return directories;
  }

  /** The paths of the data files and delete files with ids from {@code firstId}. */
  public List<String> pathsFrom(long firstId) {
    List<String> paths = new ArrayList<>(dataFiles("data_file_id >= " + firstId).values());
    paths.addAll(deleteFiles("delete_file_id >= " + firstId).values());
    return paths;
  }

  Map<Long, String> dataFiles(String condition) {
    return paths(
        "SELECT data_file_id, path, path_is_relative, table_id FROM ducklake_data_file o WHERE "
            + condition);
  }

  Map<Long, String> deleteFiles(String condition) {
    return paths(
        "SELECT delete_file_id, path, path_is_relative, table_id FROM ducklake_delete_file o WHERE "
            + condition);
  }

  private Map<Long, String> paths(String sql) {
    Map<Long, String> paths = new TreeMap<>();
    session.query(
        sql,
        row ->
            paths.put(
                    row.number(1),
                    row.path(2, tableDirectories.getOrDefault(row.number(4), dataPath)))
                == null);
    return paths;
  }
}
