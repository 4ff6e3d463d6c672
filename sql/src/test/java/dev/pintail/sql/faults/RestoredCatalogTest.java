package dev.pintail.sql.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pintail.Lake;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.model.TableName;
import dev.pintail.scan.FeedCursor;
import dev.pintail.testkit.TestPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A catalog is put back to a backup under a running process, and gives its ids out again. */
class RestoredCatalogTest {
  enum Way {
    POSTGRES_DATABASE,
    SQLITE_RESTORE,
    SQLITE_FILE
  }

  private final TestPostgres server = TestPostgres.shared();
  private String database;

  @TempDir Path directory;

  @ParameterizedTest
  @EnumSource
  void nothingLostIsServedOrWrittenTo(Way way) throws Exception {
    Site site = site(way);
    try (LocalWriter running = LocalWriter.on(site)) {
      running.run("CREATE TABLE t AS SELECT 0 AS i");
      backUp(way);
      // The new history ends at the old one's snapshot, then past it, and then before it.
      for (int newAppends : new int[] {5, 7, 1}) {
        running.run("CREATE TABLE lost (a INTEGER)", "INSERT INTO t FROM range(100, 120)");
        for (int turn = 0; turn < 5; turn++) {
          running.run("INSERT INTO lost VALUES (1)");
        }
        assertThat(running.query("SELECT count(*) FROM t, lost WHERE i >= 100"))
            .containsExactly("100");

        restore(way);
        try (LocalWriter other = LocalWriter.on(site)) {
          other.run("CREATE TABLE kept (b INTEGER)", "INSERT INTO t FROM range(500, 530)");
          for (int turn = 0; turn < newAppends; turn++) {
            other.run("INSERT INTO kept VALUES (2)");
          }
        }
        assertThatThrownBy(() -> running.run("INSERT INTO lost VALUES (1)"))
            .hasMessageContaining("lost");
        assertThat(running.query("SELECT sum(b) FROM kept")).containsExactly("" + 2 * newAppends);
        assertThat(running.query("SELECT count(*), min(i) FROM t WHERE i >= 200"))
            .containsExactly("30|500");
        restore(way);
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void aTransactionWhoseSnapshotWasLostFails(Way way) throws Exception {
    Site site = site(way);
    try (LocalWriter deleter = LocalWriter.on(site);
        LocalWriter appender = LocalWriter.on(site);
        LocalWriter reader = LocalWriter.on(site);
        LocalWriter other = LocalWriter.on(site)) {
      other.run("CREATE TABLE t AS SELECT 0 AS i");
      backUp(way);
      other.run("INSERT INTO t VALUES (1)");
      deleter.run("BEGIN", "DELETE FROM t WHERE i = 1");
      appender.run("BEGIN", "INSERT INTO t VALUES (3)");
      reader.run("BEGIN", "SELECT * FROM lake.current_snapshot()");
      restore(way);
      other.run("INSERT INTO t VALUES (2)");

      isConflict(() -> deleter.run("COMMIT"));
      isConflict(() -> reader.run("FROM t"));
      other.run("INSERT INTO t VALUES (4)");
      isConflict(() -> appender.run("COMMIT"));
      assertThat(deleter.query("FROM t ORDER BY i")).containsExactly("0", "2", "4");
    }
  }

  @ParameterizedTest
  @EnumSource
  void aCursorAtALostSnapshotSkipsNoChanges(Way way) throws Exception {
    TableName t = TableName.of("t");
    Site site = site(way);
    try (LocalWriter writer = LocalWriter.on(site);
        Lake lake = Lake.open(site.location())) {
      writer.run("CREATE TABLE t AS SELECT 0 AS i");
      FeedCursor early = FeedCursor.start(lake.history(), t).next(lake.history(), t).end();
      backUp(way);
      writer.run("INSERT INTO t VALUES (1)");
      FeedCursor late = early.next(lake.history(), t).end();
      restore(way);
      writer.run("INSERT INTO t VALUES (2)", "INSERT INTO t VALUES (3)");

      assertThatThrownBy(() -> late.next(lake.history(), t)).hasMessageContaining("restored");
      assertThat(early.next(lake.history(), t).end().snapshot()).isEqualTo(3);
    }
  }

  @Test
  void aSqliteFileIsNotReadWithTheLogOfTheOneThatItReplaced() throws Exception {
    try (LocalWriter running = LocalWriter.on(site(Way.SQLITE_FILE))) {
      running.run("CREATE TABLE t AS SELECT 0 AS i");
      backUp(Way.SQLITE_FILE);
      running.run("INSERT INTO t VALUES (1)");
      Files.copy(file("backup"), file("lake.db"), StandardCopyOption.REPLACE_EXISTING);
      assertThatThrownBy(() -> running.run("INSERT INTO t VALUES (2)"))
          .hasMessageContainingAll("was replaced", "-wal");
      restore(Way.SQLITE_FILE);
      assertThat(running.query("FROM t")).containsExactly("0");
    }
  }

  @Test
  void aDuckDbFileThatWasReplacedTakesNoMoreCommits() throws IOException {
    try (LocalWriter running = LocalWriter.on(Site.local(file("lake.db").toString(), directory))) {
      running.run("CREATE TABLE t AS SELECT 0 AS i");
      Files.copy(file("lake.db"), file("backup"));
      Files.move(file("backup"), file("lake.db"), StandardCopyOption.REPLACE_EXISTING);
      assertThatThrownBy(() -> running.run("INSERT INTO t VALUES (1)"))
          .hasMessageContaining("was replaced");
    }
  }

  @Test
  void aCatalogWithAnotherDataPathTakesNoFilesFromTheOldOne() throws Exception {
    try (LocalWriter running = LocalWriter.on(site(Way.SQLITE_RESTORE))) {
      running.run("CREATE TABLE t (i BIGINT)");
      running.run("CALL ducklake_copy('lake', 'sqlite:%s')".formatted(file("backup")));
      restore(Way.SQLITE_RESTORE);
      assertThatThrownBy(() -> running.run("INSERT INTO t FROM range(20)"))
          .hasMessageContaining("data path changed");
    }
  }

  private static void isConflict(ThrowingCallable work) {
    assertThatThrownBy(work)
        .hasMessageContaining("has been restored")
        .isInstanceOfSatisfying(
            LakeException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.CONFLICT));
  }

  private Site site(Way way) {
    database = way == Way.POSTGRES_DATABASE ? server.newDatabase() : "";
    return Site.local(
        database.isEmpty() ? "sqlite:" + file("lake.db") : server.location(database), directory);
  }

  private void backUp(Way way) throws SQLException {
    if (way == Way.POSTGRES_DATABASE) {
      server.run(
          "postgres",
          "SELECT count(pg_terminate_backend(pid)) FROM pg_stat_activity WHERE datname = '%s'"
              .formatted(database),
          "CREATE DATABASE %1$s_backup TEMPLATE %1$s".formatted(database));
    } else {
      inSqlite("backup to '%s'".formatted(file("backup")));
    }
  }

  private void restore(Way way) throws SQLException, IOException {
    switch (way) {
      case POSTGRES_DATABASE ->
          server.run(
              "postgres",
              "DROP DATABASE %s WITH (FORCE)".formatted(database),
              "CREATE DATABASE %1$s TEMPLATE %1$s_backup".formatted(database));
      case SQLITE_RESTORE -> inSqlite("restore from '%s'".formatted(file("backup")));
      case SQLITE_FILE -> {
        Files.deleteIfExists(file("lake.db-wal"));
        Files.deleteIfExists(file("lake.db-shm"));
        Files.copy(file("backup"), file("lake.db"), StandardCopyOption.REPLACE_EXISTING);
      }
    }
  }

  private void inSqlite(String command) throws SQLException {
    try (Connection connection = DriverManager.getConnection("jdbc:sqlite:" + file("lake.db"));
        Statement statement = connection.createStatement()) {
      statement.executeUpdate(command);
    }
  }

  private Path file(String name) {
    return directory.resolve(name);
  }
}
