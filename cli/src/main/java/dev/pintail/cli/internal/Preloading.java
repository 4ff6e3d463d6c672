package dev.pintail.cli.internal;

import dev.pintail.sql.Database;
import dev.pintail.sql.SqlStatement;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.FutureTask;
import org.sqlite.SQLiteJDBCLoader;

/** Starts the engine, SQLite and the lexer on other cores while the command line is parsed. */
final class Preloading {
  private static final Executor NEW_THREAD = task -> new Thread(task, "pintail-preloading").start();

  private final CompletableFuture<Database> database =
      CompletableFuture.supplyAsync(Database::new, NEW_THREAD);

  // The task swallows a failure, which comes again where the library is needed.
  private final CompletableFuture<?> libraries =
      CompletableFuture.runAsync(
          new FutureTask<>(
              () -> {
                SQLiteJDBCLoader.initialize();
                return SqlStatement.split("SELECT 1");
              }),
          NEW_THREAD);

  /** The caller closes it. */
  Database database() {
    try {
      return database.join();
    } catch (CompletionException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw e.getCause() instanceof RuntimeException failure ? failure : e;
    }
  }

  /** To exit while a library is initializing could crash, or leave its unpacked copy behind. */
  void await() {
    CompletableFuture.allOf(database, libraries).exceptionally(unused -> null).join();
  }
}
