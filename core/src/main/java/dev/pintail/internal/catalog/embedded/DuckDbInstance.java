package dev.pintail.internal.catalog.embedded;

import static java.util.Objects.requireNonNull;

import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.model.Names;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;
import org.jspecify.annotations.Nullable;

/**
 * An open DuckDB catalog file. Only one instance may have a file open, so all lakes of this process
 * share it.
 */
final class DuckDbInstance {
  static final String CATALOG = "catalog";

  /** The newest format that DuckDB 1.5 reads. The default for new files is newer. */
  private static final String STORAGE_VERSION = "v1.5.0";

  private static final Map<Path, DuckDbInstance> OPEN = new HashMap<>();

  private final Path identity;
  private final boolean readOnly;
  private final DuckDBConnection root;
  private final @Nullable FileStamp opened;
  private int users;

  private DuckDbInstance(CatalogFile file, boolean readOnly) throws SQLException {
    this.identity = CatalogFile.identity(file.path());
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
    String path = file.name().equals(CatalogFile.IN_MEMORY) ? file.name() : file.path().toString();
    try (Statement statement = root.createStatement()) {
      statement.execute(
          "ATTACH '%s' AS %s (TYPE duckdb%s)"
              .formatted(path.replace("'", "''"), Names.quote(CATALOG), option));
    } catch (SQLException e) {
      root.close();
      throw e;
    }
    opened = file.name().equals(CatalogFile.IN_MEMORY) ? null : FileStamp.of(identity);
  }

  /** Whether the path still leads to the open file. */
  boolean isInPlace() {
    return opened == null || opened.isSameFile(FileStamp.of(identity));
  }

  static synchronized boolean isOpen(Path path) {
    return OPEN.containsKey(CatalogFile.identity(path));
  }

  static synchronized DuckDbInstance acquire(CatalogFile file, boolean readOnly)
      throws SQLException {
    DuckDbInstance instance = OPEN.get(CatalogFile.identity(file.path()));
    if (instance == null) {
      instance = new DuckDbInstance(file, readOnly);
      if (!file.name().equals(CatalogFile.IN_MEMORY)) {
        OPEN.put(instance.identity, instance);
      }
    } else if (instance.readOnly && !readOnly) {
      throw new LakeException(
          ErrorCode.READ_ONLY,
          "This process has the catalog \"%s\" open read-only. Close that lake before opening it for writing."
              .formatted(file.name()));
    }
    instance.users++;
    return instance;
  }

  static synchronized void release(DuckDbInstance instance) throws SQLException {
    if (--instance.users == 0) {
      OPEN.remove(instance.identity, instance);
      instance.root.close();
    }
  }

  Connection connect() throws SQLException {
    return root.duplicate();
  }
}
