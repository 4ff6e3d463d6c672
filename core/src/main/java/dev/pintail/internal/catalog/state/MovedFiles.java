package dev.pintail.internal.catalog.state;

import dev.pintail.internal.catalog.connection.CatalogSession;
import dev.pintail.internal.catalog.connection.Writes;
import dev.pintail.model.FileId;
import dev.pintail.model.file.LakePaths;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Points the catalog's absolute paths at a lake's new place. They are mostly those of added files,
 * which are stored in full unless they lie in their table's directory.
 *
 * @param oldDataPaths each spelling of the old data path
 * @param exists tells whether there is a local file
 */
record MovedFiles(List<String> oldDataPaths, String dataPath, Predicate<String> exists) {
  private static final List<String> TABLES =
      List.of("schema", "table", "data_file", "delete_file", "files_scheduled_for_deletion");

  Writes updates(CatalogSession session) {
    Writes writes = new Writes();
    for (String table : TABLES) {
      String name = "ducklake_" + table;
      String id = table.startsWith("files") ? "data_file_id" : table + "_id";
      String update = "UPDATE %s SET path = ? WHERE %s = ? AND path = ?".formatted(name, id);
      session.forEach(
          "SELECT %s, path FROM %s WHERE NOT path_is_relative".formatted(id, name),
          row -> {
            FileId fileId = row.fileId(1);
            String old = row.text(2);
            newPath(old)
                // An added file may take a column's value from any key=value directory of its path.
                .filter(path -> LakePaths.hiveValues(path).equals(LakePaths.hiveValues(old)))
                .ifPresent(path -> writes.execute(update, path, fileId, old));
          });
    }
    return writes;
  }

  private Optional<String> newPath(String path) {
    return oldDataPaths.stream()
        .filter(old -> !old.equals(dataPath))
        .flatMap(old -> moved(path, old).stream())
        .findFirst();
  }

  /** A file beside the data path has come along only if the whole folder has. */
  private Optional<String> moved(String path, String oldDataPath) {
    if (path.startsWith(oldDataPath)) {
      return Optional.of(dataPath + path.substring(oldDataPath.length()));
    }
    String from = oldDataPath;
    String to = dataPath;
    while (from.length() > 1 && to.length() > 1 && lastName(from).equals(lastName(to))) {
      from = above(from);
      to = above(to);
    }
    if (from.length() <= 1 || !path.startsWith(from) || !Origin.isLocal(to)) {
      return Optional.empty();
    }
    return Optional.of(to + path.substring(from.length())).filter(exists);
  }

  private static String above(String directory) {
    return LakePaths.parent(directory.substring(0, directory.length() - 1));
  }

  private static String lastName(String directory) {
    return directory.substring(above(directory).length());
  }
}
