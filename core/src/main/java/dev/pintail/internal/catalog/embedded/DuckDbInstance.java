package dev.pintail.internal.catalog.embedded;

import static java.util.Objects.requireNonNull;

import dev.pintail.model.Names;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Properties;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;
import org.jspecify.annotations.Nullable;

/** An open DuckDB catalog file. */
final class DuckDbInstance {
  static final String CATALOG = "catalog";

  /** The newest format that DuckDB 1.5 reads. The default for new files is newer. */
  private static final String STORAGE_VERSION = "v1.5.0";

  private final Path identity;
  final boolean readOnly;
  private final DuckDBConnection root;
  private final @Nullable FileStamp opened;

  DuckDbInstance(CatalogFile file, boolean readOnly) throws SQLException {
    this.identity = file.identity();
    this.readOnly = readOnly;
    Properties settings = new Properties();
    settings.setProperty("threads", "1");
    settings.setProperty("autoinstall_known_extensions", "false");
    settings.setProperty("autoload_known_extensions", "false");
    root =
        requireNonNull(new DuckDBDriver().connect("jdbc:duckdb:", settings))
            .unwrap(DuckDBConnection.class);
    String option =
        readOnly
            ? ", READ_ONLY"
            : Files.exists(file.path()) ? "" : ", STORAGE_VERSION '" + STORAGE_VERSION + "'";
    String path = file.isInMemory() ? file.name() : file.path().toString();
    try (Statement statement = root.createStatement()) {
      statement.execute(
          "ATTACH '%s' AS %s (TYPE duckdb%s)"
              .formatted(path.replace("'", "''"), Names.quote(CATALOG), option));
    } catch (SQLException e) {
      root.close();
      throw e;
    }
    opened = file.isInMemory() ? null : FileStamp.of(identity);
  }

  /** Whether the path still leads to the open file. */
  boolean isInPlace() {
    return opened == null || opened.isSameFile(FileStamp.of(identity));
  }

  void close() throws SQLException {
    root.close();
  }

  Connection connect() throws SQLException {
    return root.duplicate();
  }
}
