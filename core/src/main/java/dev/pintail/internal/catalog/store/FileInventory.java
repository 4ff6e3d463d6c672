package dev.pintail.internal.catalog.store;

import dev.pintail.internal.catalog.connection.CatalogSession;
import dev.pintail.model.FileId;
import dev.pintail.model.TableId;
import dev.pintail.model.file.LakePaths;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** The paths of all files that the catalog knows, whichever table or snapshot they belong to. */
public final class FileInventory {
  private final CatalogSession session;
  private final String dataPath;
  private final Map<Long, String> schemaDirectories = new HashMap<>();
  private final Map<TableId, String> tableDirectories = new HashMap<>();

  private final Set<String> allTableDirectories;

  public FileInventory(CatalogSession session, String dataPath) {
    this.session = session;
    this.dataPath = dataPath;
    session.forEach(
        "SELECT schema_id, path, path_is_relative FROM ducklake_schema",
        row -> schemaDirectories.put(row.number(1), row.path(2, dataPath)));
    session.forEach(
        "SELECT table_id, path, path_is_relative, schema_id FROM ducklake_table",
        row ->
            tableDirectories.put(
                row.tableId(1),
                row.path(2, schemaDirectories.getOrDefault(row.number(4), dataPath))));
    allTableDirectories = Set.copyOf(tableDirectories.values());
  }

  /** Whether the path is at any depth in the directory of a table that some snapshot has. */
  public boolean isInTableDirectory(String path) {
    return IntStream.range(dataPath.length(), path.length())
        .anyMatch(
            end ->
                path.charAt(end) == '/'
                    && allTableDirectories.contains(path.substring(0, end + 1)));
  }

  public boolean isTableDirectory(String directory) {
    return allTableDirectories.contains(LakePaths.asDirectory(directory));
  }

  public boolean isDirectlyInSchemaDirectory(String path) {
    String parent = LakePaths.parent(path);
    return !parent.equals(dataPath) && schemaDirectories.containsValue(parent);
  }

  /** The paths of the data files and delete files with ids from {@code firstId}. */
  public List<String> pathsFrom(long firstId) {
    List<String> paths = new ArrayList<>(dataFiles("data_file_id >= " + firstId).values());
    paths.addAll(deleteFiles("delete_file_id >= " + firstId).values());
    return paths;
  }

  /**
   * A few of the lake's files, relative to the data path. A directory that has them is the data
   * path or a copy of it.
   */
  public List<String> sample() {
    List<String> paths = new ArrayList<>();
    for (String order : List.of("ASC", "DESC")) {
      paths.addAll(
          dataFiles("path_is_relative ORDER BY data_file_id " + order + " LIMIT 4").values());
    }
    if (paths.isEmpty()) {
      paths.addAll(
          session.query(
              "SELECT path, path_is_relative FROM ducklake_files_scheduled_for_deletion WHERE"
                  + " path_is_relative LIMIT 8",
              row -> row.path(1, dataPath)));
    }
    return paths.stream()
        .filter(path -> path.startsWith(dataPath))
        .map(path -> path.substring(dataPath.length()))
        .toList();
  }

  String directoryOf(TableId tableId) {
    return tableDirectories.getOrDefault(tableId, dataPath);
  }

  Map<FileId, String> dataFiles(String condition) {
    return paths("data_file", condition);
  }

  Map<FileId, String> deleteFiles(String condition) {
    return paths("delete_file", condition);
  }

  private Map<FileId, String> paths(String table, String condition) {
    String sql =
        "SELECT %1$s_id, path, path_is_relative, table_id FROM ducklake_%1$s o WHERE %2$s"
            .formatted(table, condition);
    Map<FileId, String> paths = new TreeMap<>();
    session.forEach(sql, row -> paths.put(row.fileId(1), row.path(2, directoryOf(row.tableId(4)))));
    return paths;
  }
}
