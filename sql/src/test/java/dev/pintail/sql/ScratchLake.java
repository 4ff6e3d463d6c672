package dev.pintail.sql;

import dev.pintail.engine.Cursor;
import dev.pintail.model.value.DuckSql;
import dev.pintail.storage.LocalFile;
import dev.pintail.testkit.TestCatalog;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A session with a new lake attached as {@code lake}. Plain tables go in {@code memory}. */
final class ScratchLake implements AutoCloseable {
  private final Database database = new Database();
  private final Path directory;
  private final String attach;
  final String location;
  final Session session = database.connect();

  ScratchLake(TestCatalog catalog) {
    try {
      directory = Files.createTempDirectory("pintail-test");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    location = catalog.newLocation(directory);
    attach =
        "ATTACH %s AS lake (DATA_PATH %s)"
            .formatted(
                DuckSql.literal("ducklake:" + location),
                DuckSql.literal(directory.resolve("data").toString()));
    run("SET threads = 1", attach);
  }

  void run(String... statements) {
    for (String sql : statements) {
      session.execute(sql).close();
    }
  }

  List<List<String>> rows(String query) {
    try (Result result = session.execute(query)) {
      Cursor cursor = result.rows().orElseThrow();
      List<List<String>> rows = new ArrayList<>();
      while (cursor.next()) {
        List<String> row = new ArrayList<>();
        for (int i = 1; i <= cursor.columns().size(); i++) {
          row.add(cursor.getText(i - 1));
        }
        rows.add(row);
      }
      return rows;
    }
  }

  void inlineUpTo(int rows) {
    run("CALL lake.set_option('data_inlining_row_limit', " + rows + ")");
  }

  List<String> dataFiles(String table) {
    return rows("SELECT data_file FROM ducklake_list_files('lake', '" + table + "')").stream()
        .map(row -> row.get(0))
        .toList();
  }

  /** Forgets everything that is not in the catalog or in a file. */
  void reopen() {
    run("DETACH lake", attach);
  }

  @Override
  public void close() {
    session.close();
    database.close();
    LocalFile.deleteScratch(directory);
  }
}
