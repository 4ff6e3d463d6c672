package dev.pintail.bridge.internal.view;

import static java.util.Objects.requireNonNull;

import dev.pintail.Lake;
import dev.pintail.engine.query.DuckConnection;
import dev.pintail.engine.query.EngineRunner;
import dev.pintail.engine.query.ExternalFiles;
import dev.pintail.engine.query.Scope;
import dev.pintail.model.Column;
import dev.pintail.model.Options;
import dev.pintail.model.file.ExternalFile;
import dev.pintail.model.file.LakePaths;
import dev.pintail.model.file.StoredFile;
import dev.pintail.procedure.Call;
import dev.pintail.scan.FileAccess;
import dev.pintail.storage.LocalFile;
import dev.pintail.storage.Storage;
import dev.pintail.transaction.Transaction;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * A lake, and the engine that reads and writes Parquet for it. It is safe for many threads.
 *
 * @param checkCancelled throws if the work should stop
 */
public record Workbench(Lake lake, Supplier<DuckConnection> connections, Runnable checkCancelled) {
  /** How many small files are read or written at once. */
  public static final int PARALLEL_FILES = 8;

  /**
   * How derived files end. DuckDB's removal of orphans would delete one that ends in {@code
   * .parquet}.
   */
  public static final String PARQUET = ".parq";

  public static Workbench of(Call call) {
    return new Workbench(
        call.lake(),
        EngineRunner.of(call).connection()::connectAgain,
        call.runner()::checkCancelled);
  }

  public static String withoutSlash(String directory) {
    return directory.substring(0, directory.length() - 1);
  }

  public Storage storage() {
    return lake.storage();
  }

  public Options options() {
    try (Transaction transaction = lake.begin()) {
      return transaction.options();
    }
  }

  public FileAccess files() {
    // It opens connections of its own.
    try (DuckConnection connection = connections.get()) {
      return connection.jobRunner(storage());
    }
  }

  /**
   * Runs work in a session of its own, so that no user's settings bear on what it writes, and rows
   * reach a file in their order.
   */
  public <T> T call(Function<Scope, T> work) {
    checkCancelled.run();
    try (DuckConnection connection = connections.get();
        Scope scope = connection.scope()) {
      connection.execute("SET SESSION TimeZone = 'UTC'");
      return work.apply(scope);
    }
  }

  public void forEachRow(Function<Scope, String> query, DuckConnection.RowConsumer action) {
    call(
        scope -> {
          scope.connection().forEachRow(query.apply(scope), action);
          return scope;
        });
  }

  /**
   * Writes a query's rows to a file that is named after its content, unless it is there already.
   */
  public StoredFile derive(String path, List<Column> columns, Function<Scope, String> query) {
    return storage()
        .find(path)
        .map(found -> new StoredFile(path, found.size(), null, null))
        .orElseGet(() -> call(scope -> files(scope).write(query.apply(scope), columns, path)));
  }

  /** Runs a query, in which {@code %s} stands for the rows of a Parquet file. */
  public void read(StoredFile file, String query, DuckConnection.RowConsumer action) {
    forEachRow(scope -> query.formatted(files(scope).read(file)), action);
  }

  public ExternalFiles files(Scope scope) {
    return new ExternalFiles(scope, storage());
  }

  /** By path. */
  public Map<String, ExternalFile> footers(Collection<StoredFile> files) {
    Map<String, StoredFile> distinct = new LinkedHashMap<>();
    files.forEach(file -> distinct.putIfAbsent(file.path(), file));
    Map<String, ExternalFile> footers = new HashMap<>();
    if (!distinct.isEmpty()) {
      call(scope -> files(scope).describe(List.copyOf(distinct.values())))
          .forEach(footer -> footers.put(footer.stored().path(), footer));
    }
    return footers;
  }

  public ExternalFile footer(StoredFile file) {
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
            : LocalFile.pathOf(path.replaceFirst("^file:(//(localhost)?(?=/))?", ""))
                .toAbsolutePath()
                .normalize()
                .toString();
    return path.endsWith("/") ? LakePaths.asDirectory(absolute) : absolute;
  }
}
