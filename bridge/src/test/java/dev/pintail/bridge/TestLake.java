package dev.pintail.bridge;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pintail.Lake;
import dev.pintail.bridge.internal.view.Format;
import dev.pintail.engine.Cursor;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.sql.Database;
import dev.pintail.sql.Result;
import dev.pintail.sql.Session;
import dev.pintail.storage.LocalFile;
import dev.pintail.storage.Storage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * A new SQLite lake for each test, in use as {@code lake}, and a second one called {@code other}.
 */
public final class TestLake implements BeforeEachCallback, AfterEachCallback {
  public static final String EXPIRE = "CALL ducklake_expire_snapshots('lake', older_than => now())";
  public static final String CLEAN_UP =
      "CALL ducklake_cleanup_old_files('lake', cleanup_all => true)";
  public static final String ORPHANS =
      "CALL ducklake_delete_orphaned_files('lake', cleanup_all => true)";

  /** Starting one for each test would take most of the time. */
  private static final Database DATABASE = new Database();

  public Path directory;
  public Lake lake;
  private Session session;
  private int imports;

  @Override
  public void beforeEach(ExtensionContext context) throws IOException {
    directory = Files.createTempDirectory("pintail-bridge");
    session = DATABASE.connect();
    run("ATTACH 'ducklake:sqlite:%s/other.db' AS other".formatted(directory));
    use("lake.db", directory + "/data/");
  }

  @Override
  public void afterEach(ExtensionContext context) {
    session.close();
    try (Session last = DATABASE.connect()) {
      last.execute("DETACH DATABASE IF EXISTS lake");
      last.execute("DETACH other");
    }
    LocalFile.deleteScratch(directory);
  }

  /** Makes the lake with this catalog file the one in use. */
  public void use(String catalog, String dataPath) {
    run("USE memory", "DETACH DATABASE IF EXISTS lake");
    lake =
        session.useLake(
            "sqlite:" + directory.resolve(catalog),
            new HashMap<>(Map.of("data_path", dataPath, "override_data_path", "true")));
  }

  public Session connect() {
    return DATABASE.connect();
  }

  public void run(String... statements) {
    Arrays.stream(statements).forEach(statement -> session.execute(statement).close());
  }

  /** Deletes every file that maintenance may. */
  public void cleanUp() {
    run(EXPIRE, CLEAN_UP, ORPHANS);
  }

  /** Sorted, each as its values with spaces between them. */
  public List<String> rows(String query) {
    try (Result result =
        session.execute(
            "SELECT concat_ws(' ', *COLUMNS(*)) FROM (SELECT coalesce(CAST(COLUMNS(*) AS VARCHAR), 'NULL') FROM (%s)) ORDER BY 1"
                .formatted(query))) {
      Cursor found = result.rows().orElseThrow();
      List<String> rows = new ArrayList<>();
      while (found.next()) {
        rows.add(found.getText(0));
      }
      return rows;
    }
  }

  public String value(String query) {
    List<String> rows = rows(query);
    assertThat(rows).hasSize(1);
    return rows.get(0);
  }

  /** Returns the location. */
  public String publish(String table, Format format) {
    return value(
        "SELECT location FROM ducklake_publish('lake', '%s', format => '%s')"
            .formatted(table, format));
  }

  /** The rows of a Delta or Iceberg table, by way of an import. */
  public List<String> readBack(String location) {
    String name = "back" + ++imports;
    run(
        "CALL ducklake_import('other', '%s', table_name => '%s', history => false)"
            .formatted(location, name));
    return rows("FROM other." + name);
  }

  /** Every file below the data path. */
  public List<String> files() {
    return lake.storage().list(lake.dataPath()).stream().map(Storage.Entry::path).toList();
  }

  /** Writes a query's rows to a Parquet file in the test's directory, and returns its path. */
  public String parquet(String name, String query, String options) throws IOException {
    Path file = directory.resolve(name);
    Files.createDirectories(file.getParent());
    run(
        "COPY (%s) TO '%s' (FORMAT parquet%s)"
            .formatted(query, file, options.isEmpty() ? "" : ", " + options));
    return file.toString();
  }

  public void refuses(String statement, ErrorCode code, String... parts) {
    assertThatThrownBy(() -> run(statement))
        .hasMessageContainingAll(parts)
        .isInstanceOfSatisfying(LakeException.class, e -> assertThat(e.code()).isEqualTo(code));
  }
}
