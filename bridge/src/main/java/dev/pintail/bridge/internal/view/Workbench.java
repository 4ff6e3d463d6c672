package dev.pintail.bridge.internal.view;

import static java.util.Objects.requireNonNull;

import dev.pintail.Lake;
import dev.pintail.engine.internal.duckdb.DuckDb;
import dev.pintail.engine.internal.parquet.ParquetDeleteFiles;
import dev.pintail.engine.internal.parquet.ParquetFiles;
import dev.pintail.engine.internal.parquet.ParquetFiles.Footer;
import dev.pintail.engine.query.DuckConnection;
import dev.pintail.engine.query.Scope;
import dev.pintail.model.Options;
import dev.pintail.model.file.LakePaths;
import dev.pintail.model.file.StoredFile;
import dev.pintail.scan.DeleteFileCodec;
import dev.pintail.storage.LocalStorage;
import dev.pintail.storage.Storage;
import dev.pintail.transaction.Transaction;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * A lake, and the engine that reads and writes Parquet for it. It is safe for many threads.
 *
 * @param checkCancelled throws if the work should stop
 */
public record Workbench(Lake lake, DuckDb engine, Runnable checkCancelled) {
  /** How many small files are read or written at once. */
  public static final int PARALLEL_FILES = 8;

  public Storage storage() {
    return lake.storage();
  }

  public Options options() {
    try (Transaction transaction = lake.begin()) {
      return transaction.options();
    }
  }

  public DeleteFileCodec deleteFiles() {
    return new ParquetDeleteFiles(engine, storage());
  }

  /** Runs work in a session of its own, so that no user's settings bear on what it writes. */
  public <T> T call(Function<Scope, T> work) {
    checkCancelled.run();
    try (DuckConnection connection = engine.connect();
        Scope scope = connection.scope()) {
      connection.execute("SET SESSION TimeZone = 'UTC'");
      return work.apply(scope);
    }
  }

  public void run(Consumer<Scope> work) {
    call(
        scope -> {
          work.accept(scope);
          return scope;
        });
  }

  /** Whether a query's rows reach a file in their order. The setting is the whole engine's. */
  public static boolean keepsOrder(Scope scope) {
    return "true"
        .equals(scope.connection.text("SELECT current_setting('preserve_insertion_order')"));
  }

  /** By path. */
  public Map<String, Footer> footers(Collection<StoredFile> files) {
    Map<String, StoredFile> distinct = new LinkedHashMap<>();
    files.forEach(file -> distinct.putIfAbsent(file.path(), file));
    Map<String, Footer> footers = new HashMap<>();
    if (!distinct.isEmpty()) {
      call(scope ->
              ParquetFiles.footers(scope.connection, storage(), List.copyOf(distinct.values())))
          .forEach(footer -> footers.put(footer.stored().path(), footer));
    }
    return footers;
  }

  public Footer footer(StoredFile file) {
    return requireNonNull(footers(List.of(file)).get(file.path()));
  }

  /**
   * A path as a program with another working directory must spell it. That includes the {@code
   * file:} forms of Hadoop.
   */
  public String absolute(String path) {
    String absolute =
        storage().isRemote(path)
            ? storage().identity(path)
            : LocalStorage.toPath(path.replaceFirst("^file:(//(localhost)?(?=/))?", ""))
                .toAbsolutePath()
                .normalize()
                .toString();
    return path.endsWith("/") ? LakePaths.asDirectory(absolute) : absolute;
  }
}
