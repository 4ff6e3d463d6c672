package dev.pintail.jdbc.internal;

import static dev.pintail.jdbc.internal.Jdbc.ENDLESS;
import static dev.pintail.jdbc.internal.Jdbc.assertFails;
import static dev.pintail.jdbc.internal.Jdbc.query;
import static dev.pintail.jdbc.internal.Jdbc.run;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A cancel, a time limit or an interrupt ends a statement, whatever it is doing. */
class StoppingTest extends OnLake {
  /** An action of one thread on another's statement. */
  private interface Stopper {
    void stop(Thread runner) throws SQLException;
  }

  @Test
  void aTimeLimitIsNoticedDuringPlanning() throws SQLException {
    String doubling =
        IntStream.range(1, 17)
            .mapToObj(
                i ->
                    ", c%s AS NOT MATERIALIZED (SELECT x.a FROM c%2$s x, c%2$s y)"
                        .formatted(i, i - 1))
            .collect(joining("", "WITH c0 AS (SELECT id AS a FROM t)", " FROM c16"));
    run(connection, "SET default_order = 'desc'; INSERT INTO t VALUES (1, 'a'), (2, 'b')");
    statement.setQueryTimeout(1);
    assertThat((Throwable) assertFails("57014", () -> statement.execute(doubling)))
        .isInstanceOf(SQLTimeoutException.class);
    assertThat(ids()).containsExactly("2", "1");
  }

  @Test
  void anInterruptStopsAQueryAndIsKept() throws Exception {
    assertThat(stopAfter(100, ENDLESS, Thread::interrupt)).isTrue();
    assertThat(ids()).isEmpty();
  }

  @Test
  void aCancelledInsertAlwaysEndsAndLeavesNothing() throws Exception {
    for (int millis = 15; millis < 55; millis += 2) {
      stopAfter(
          millis,
          "INSERT INTO t SELECT i % 1000, i FROM range(100000000000) r(i)",
          runner -> statement.cancel());
    }
    assertThat(ids()).isEmpty();
    try (Stream<Path> files = Files.walk(directory)) {
      assertThat(files).noneMatch(file -> file.toString().endsWith(".parquet"));
    }
  }

  @Test
  void aWaitForTheLakesLockEnds() throws Exception {
    String catalog = connection.getMetaData().getURL().replace("jdbc:pintail:ducklake:", "jdbc:");
    try (Connection rival = DriverManager.getConnection(catalog);
        Statement lock = rival.createStatement()) {
      lock.execute("BEGIN IMMEDIATE");
      stopAfter(100, "INSERT INTO t VALUES (1, 'a')", runner -> statement.cancel());
      stopAfter(100, "INSERT INTO t VALUES (1, 'a')", Thread::interrupt);
      stopAfter(100, "INSERT INTO t SELECT 1, 'a'", runner -> statement.cancel());
      run(connection, "BEGIN; INSERT INTO t VALUES (1, 'a')");
      stopAfter(100, "COMMIT", runner -> statement.cancel());
    }
    run(connection, "INSERT INTO t VALUES (2, 'b')");
    assertThat(query(connection, "SELECT id FROM t")).containsExactly("2");
  }

  /** Returns whether the statement's thread was left interrupted. */
  private boolean stopAfter(int millis, String sql, Stopper stopper) throws Exception {
    FutureTask<Boolean> outcome =
        new FutureTask<>(
            () -> {
              assertFails("57014", () -> statement.execute(sql));
              return Thread.interrupted();
            });
    Thread runner = new Thread(outcome);
    runner.start();
    // A cancel that comes before the statement has begun does nothing.
    for (runner.join(millis); runner.isAlive(); runner.join(50)) {
      stopper.stop(runner);
    }
    return outcome.get();
  }
}
