package dev.pintail.jdbc.internal;

import dev.pintail.Lake;
import dev.pintail.model.ColumnSpec;
import dev.pintail.model.Settings;
import dev.pintail.model.TableName;
import dev.pintail.model.Type;
import dev.pintail.sql.internal.syntax.Script;
import dev.pintail.storage.LocalStorage;
import dev.pintail.transaction.RowEditor;
import dev.pintail.transaction.Transaction;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Commits a row to a scratch lake, once in each JVM, while the engine's library is being unpacked.
 * A JVM's first commit spends a hundred times its usual cost on loading and linking code, and on a
 * real lake every other writer would wait for that.
 */
final class Rehearsal {
  private static final AtomicBoolean STARTED = new AtomicBoolean();

  private Rehearsal() {}

  /** The result never fails. */
  static CompletableFuture<?> startOnce() {
    return STARTED.getAndSet(true)
        ? CompletableFuture.completedFuture(null)
        : CompletableFuture.runAsync(
                Rehearsal::run, task -> new Thread(task, "pintail-rehearsal").start())
            .exceptionally(
                failure -> {
                  LoggerFactory.getLogger(Rehearsal.class).debug("The rehearsal failed", failure);
                  return null;
                });
  }

  private static void run() {
    Script.single("INSERT INTO t VALUES (1, 'a')");
    Path folder = newFolder();
    String location = "sqlite:" + folder.resolve("lake");
    TableName name = TableName.of("t");
    try {
      try (Lake lake = Lake.open(location)) {
        lake.transact(
            transaction ->
                transaction.createTable(
                    name,
                    List.of(ColumnSpec.of("n", Type.INT64), ColumnSpec.of("s", Type.VARCHAR))));
      }
      // A lake that is opened takes other paths than one that was just created.
      try (Lake lake = Lake.open(location)) {
        for (long n = 0; n < 2; n++) {
          try (Transaction transaction = lake.beginAppend(Settings.DEFAULT)) {
            RowEditor editor = transaction.rows(transaction.table(name));
            List<List<@Nullable Object>> rows = List.of(List.of(n, "a"));
            if (editor.shouldInline(rows)) {
              editor.addRows(rows, List.of());
            }
            transaction.commit();
          }
        }
      }
    } finally {
      LocalStorage.deleteScratch(folder);
    }
  }

  private static Path newFolder() {
    try {
      return Files.createTempDirectory("pintail-");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
