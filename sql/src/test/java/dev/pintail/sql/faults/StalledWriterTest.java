package dev.pintail.sql.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pintail.testkit.TestCatalog;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A writer that stops while it holds the lake's write lock. */
class StalledWriterTest {
  private final AtomicBoolean armed = new AtomicBoolean();
  private final CompletableFuture<Void> stalled = new CompletableFuture<>();
  private final CompletableFuture<Void> released = new CompletableFuture<>();
  @TempDir private Path directory;

  @Test
  void postgresTakesTheLockAwayAndBothCommit() {
    Site site = Site.local(TestCatalog.POSTGRES, directory);
    try (LocalWriter other = LocalWriter.on(site);
        LocalWriter slow =
            LocalWriter.on(site.with("META_LOCK_TIMEOUT 2000"), this::stallWithLock)) {
      CompletableFuture<Void> slowCommit = stall(slow, other);
      try {
        other.run("INSERT INTO t VALUES ('other')");
      } finally {
        released.complete(null);
      }
      slowCommit.join();
      assertThat(other.query("FROM t ORDER BY rowid")).containsExactly("other", "slow");
    }
  }

  @Test
  void onSqliteTheOthersGiveUpOnAThread() {
    Site site = Site.local(TestCatalog.SQLITE, directory);
    try (LocalWriter slow = LocalWriter.on(site, this::stallWithLock);
        LocalWriter other = LocalWriter.on(site.with("META_LOCK_TIMEOUT 50"))) {
      CompletableFuture<Void> slowCommit = stall(slow, other);
      try {
        assertThatThrownBy(() -> other.run("INSERT INTO t VALUES ('refused')"))
            .hasMessageContaining("Gave up waiting");
        assertThat(other.query("FROM t")).isEmpty();
      } finally {
        released.complete(null);
      }
      slowCommit.join();
      other.run("INSERT INTO t VALUES ('other')");
      assertThat(other.query("FROM t ORDER BY rowid")).containsExactly("slow", "other");
    }
  }

  @Test
  void onSqliteTheOthersGiveUpOnAProgram() throws Exception {
    Site site = Site.local(TestCatalog.SQLITE, directory);
    try (LocalWriter other = LocalWriter.on(site.with("META_LOCK_TIMEOUT 50"));
        Connection program = DriverManager.getConnection("jdbc:" + site.location());
        Statement statement = program.createStatement()) {
      other.run("CREATE TABLE t (who VARCHAR)");
      statement.execute("BEGIN IMMEDIATE");
      assertThatThrownBy(() -> other.run("INSERT INTO t VALUES ('refused')"))
          .hasMessageContainingAll("Gave up waiting", "Nothing was committed")
          .hasMessageNotContaining("database is locked");
      assertThat(other.query("FROM t")).isEmpty();
      statement.execute("ROLLBACK");
      other.run("INSERT INTO t VALUES ('other')");
      assertThat(other.query("FROM t")).containsExactly("other");
    }
  }

  /** It changes definitions too, as a bare append may get by without holding the lock. */
  private CompletableFuture<Void> stall(LocalWriter slow, LocalWriter other) {
    other.run("CREATE TABLE t (who VARCHAR)");
    slow.run("BEGIN", "INSERT INTO t VALUES ('slow')", "CREATE TABLE u (i INT)");
    armed.set(true);
    CompletableFuture<Void> commit = CompletableFuture.runAsync(() -> slow.run("COMMIT"));
    CompletableFuture.anyOf(stalled, commit).join();
    assertThat(stalled).isDone();
    return commit;
  }

  private Object stallWithLock(Calls.Call call, Callable<Object> real) throws Exception {
    Object result = real.call();
    boolean locks = call.text().contains("pg_advisory") || call.text().contains("BEGIN IMMEDIATE");
    if (locks && armed.getAndSet(false)) {
      stalled.complete(null);
      released.join();
    }
    return result;
  }
}
