package dev.pintail.engine.duckdb;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.pintail.model.DuckSql;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.model.Names;
import dev.pintail.model.StoredFile;
import dev.pintail.scan.DeletionCache;
import dev.pintail.storage.LocalStorage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Properties;
import java.util.UUID;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;
import org.jspecify.annotations.Nullable;

/**
 * An embedded DuckDB with Pintail's functions. It never loads an extension, so it needs no network.
 */
public final class DuckDb implements AutoCloseable {
  private static final int MAX_CACHED_COLUMNS = 200_000;
  private static byte @Nullable [] emptyDatabase;

  private final DuckDBConnection root;
  private final Path spillDirectory;
  private volatile boolean cachingStopped;
  final Handles handles = new Handles();
  final WorkerThreads workers = new WorkerThreads();
  final DeletionCache deletionCache = new DeletionCache();
  final Cache<StoredFile, List<ParquetSchemas.TopColumn>> fileSchemas =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(MAX_CACHED_COLUMNS)
          .weigher((StoredFile file, List<ParquetSchemas.TopColumn> columns) -> columns.size())
          .build();

  public DuckDb() {
    spillDirectory = Path.of(System.getProperty("java.io.tmpdir"), "pintail-" + UUID.randomUUID());
    Properties settings = new Properties();
    settings.setProperty("autoinstall_known_extensions", "false");
    settings.setProperty("autoload_known_extensions", "false");
    settings.setProperty("temp_directory", spillDirectory.toString());
    // As in DuckDB 1.5, which wrote the scripts and the stored views that we run.
    settings.setProperty(
        "default_transaction_invalidation_policy", "SYNTACTIC_ERRORS_DO_NOT_INVALIDATE");
    settings.setProperty("lambda_syntax", "ENABLE_SINGLE_ARROW");
    try {
      root =
          requireNonNull(new DuckDBDriver().connect("jdbc:duckdb:", settings))
              .unwrap(DuckDBConnection.class);
      RowsFunction.register(root, handles);
      StandInFunction.register(root, handles);
      BatchedScanFunction.register(root, handles);
      ScalarFunctions.register(root, handles);
    } catch (SQLException e) {
      throw EngineErrors.translate(e);
    }
  }

  /** A new session, with its own transaction, settings and temporary tables. */
  public DuckConnection connect() {
    try {
      return new DuckConnection(this, root.duplicate());
    } catch (SQLException e) {
      throw EngineErrors.translate(e);
    }
  }

  @Override
  public void close() {
    try {
      root.close();
    } catch (SQLException e) {
      throw EngineErrors.translate(e);
    } finally {
      LocalStorage.deleteScratch(spillDirectory);
    }
  }

  /**
   * Attaches a database that has nothing in it, and takes nothing. Only a file can be attached
   * read-only.
   */
  public void attachEmpty(DuckConnection connection, String name, boolean hidden) {
    try {
      Path file = Files.createTempDirectory("pintail-").resolve("empty.duckdb");
      Files.write(file, emptyDatabase(connection, file));
      try {
        connection.execute(
            "ATTACH %s AS %s (READ_ONLY, HIDDEN %s)"
                .formatted(DuckSql.literal(file.toString()), Names.quote(name), hidden));
      } finally {
        // The engine has it open, and needs its name no more.
        LocalStorage.deleteScratch(requireNonNull(file.getParent()));
      }
    } catch (IOException e) {
      throw new LakeException(
          ErrorCode.STORAGE, "Cannot write to the temporary directory: " + e, e);
    }
  }

  private static synchronized byte[] emptyDatabase(DuckConnection connection, Path file)
      throws IOException {
    if (emptyDatabase == null) {
      connection.execute(
          "ATTACH %s AS %sempty".formatted(DuckSql.literal(file.toString()), Scope.PREFIX));
      connection.execute("DETACH %sempty".formatted(Scope.PREFIX));
      emptyDatabase = Files.readAllBytes(file);
    }
    return emptyDatabase;
  }

  /**
   * DuckDB keeps blocks of the files that it reads, and would keep the zeros of a part that is not
   * fetched yet.
   */
  void stopCachingFiles() {
    if (!cachingStopped) {
      try (DuckConnection connection = connect()) {
        connection.execute("SET GLOBAL enable_external_file_cache = false");
      }
      cachingStopped = true;
    }
  }
}
