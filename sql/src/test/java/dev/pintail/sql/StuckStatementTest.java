package dev.pintail.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pintail.Lake;
import dev.pintail.LakeOpener;
import dev.pintail.engine.Cursor;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.storage.CacheSettings;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.concurrent.Semaphore;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Statements that end badly, or not at all, leave their session usable. */
@Timeout(60)
class StuckStatementTest {
  @TempDir Path directory;

  @Test
  void theSessionGoesOnWithoutAStatementThatDoesNotStop() throws SQLException {
    Thread caller = Thread.currentThread();
    Semaphore reply = new Semaphore(0);
    LakeOpener stalls =
        (config, storage) -> {
          if (config.readOnly()) {
            caller.interrupt();
            reply.acquireUninterruptibly();
          }
          return Lake.open(config, storage);
        };
    try (Database database = new Database(stalls, CacheSettings.fromEnvironment());
        Session session = database.connect()) {
      session.execute(attach("lake"));
      session.execute("USE lake");
      session.execute("CREATE TABLE t AS FROM range(2) r(k)");
      session.execute("SET default_order = 'desc'");
      session.execute("BEGIN");
      session.execute("INSERT INTO t VALUES (2)");

      assertFails(ErrorCode.CANCELLED, () -> session.execute(attach("stalled") + " (READ_ONLY)"));
      assertThat(Thread.interrupted()).isTrue();
      assertFails(ErrorCode.TRANSACTION_STATE, session::commit);
      assertThat(first(session, "FROM t ORDER BY k")).isEqualTo("1");
    } finally {
      reply.release();
    }
  }

  @Test
  void runningOutOfMemoryIsAnError() throws SQLException {
    LakeOpener greedy =
        (config, storage) -> {
          assertThat(new long[Integer.MAX_VALUE]).isEmpty();
          return Lake.open(config, storage);
        };
    try (Database database = new Database(greedy, CacheSettings.fromEnvironment());
        Session session = database.connect()) {
      assertFails(ErrorCode.LIMIT, () -> session.execute(attach("lake")));
      assertThat(first(session, "SELECT 1")).isEqualTo("1");
    }
  }

  private String attach(String name) {
    return "ATTACH 'ducklake:sqlite:%s' AS %s".formatted(directory.resolve(name + ".db"), name);
  }

  private static String first(Session session, String query) throws SQLException {
    try (Result result = session.execute(query)) {
      Cursor rows = result.rows().orElseThrow();
      rows.next();
      return rows.getText(0);
    }
  }

  private static void assertFails(ErrorCode code, ThrowingCallable call) {
    assertThatThrownBy(call)
        .isInstanceOfSatisfying(LakeException.class, e -> assertThat(e.code()).isEqualTo(code));
  }
}
