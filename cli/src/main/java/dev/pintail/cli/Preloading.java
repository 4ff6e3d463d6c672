package dev.pintail.cli;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import org.sqlite.SQLiteJDBCLoader;

/** Loads the native libraries on another core while the command line is being parsed. */
final class Preloading {
  private final CompletableFuture<?> done;

  private Preloading(CompletableFuture<?> done) {
    this.done = done;
  }

  static Preloading start() {
    // The task swallows a failure, which comes again where the library is needed.
    Runnable loading =
        new FutureTask<>(
            () -> {
              Class.forName("org.duckdb.DuckDBNative");
              return SQLiteJDBCLoader.initialize();
            });
    return new Preloading(CompletableFuture.runAsync(loading));
  }

  /** To exit while a library is initializing could crash, or leave its unpacked copy behind. */
  void await() {
    done.join();
  }
}
