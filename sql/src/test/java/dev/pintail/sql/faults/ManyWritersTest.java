package dev.pintail.sql.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pintail.Lake;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeConfig;
import dev.pintail.model.LakeException;
import dev.pintail.testkit.TestCatalog;
import dev.pintail.testkit.TestPostgres;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Writers that share a lake, with default settings. */
@Tag("slow")
class ManyWritersTest {
  @TempDir private Path directory;

  @ParameterizedTest
  @EnumSource(names = {"SQLITE", "POSTGRES"})
  void threadsAppendBesideMaintenance(TestCatalog catalog) throws Exception {
    int writers = 8;
    int turns = 12;
    Site site = Site.local(catalog, directory);
    try (LocalWriter first = LocalWriter.on(site)) {
      first.run(Appends.CREATE);
      Appends.together(
          writers,
          number -> {
            try (LocalWriter writer = LocalWriter.on(site)) {
              for (int turn = 0; turn < turns; turn++) {
                writer.run(Appends.sql(number, turn));
                if (number == 0 && turn % 4 == 0) {
                  writer.run("CHECKPOINT lake");
                }
              }
            }
          });
      Appends.check(first, writers, turns);
    }
  }

  @ParameterizedTest
  @EnumSource
  void aStatementThatAnyNewRowFailsGetsPastAStream(TestCatalog catalog) throws Exception {
    Site site = Site.local(catalog, directory);
    AtomicInteger appended = new AtomicInteger();
    AtomicBoolean isDone = new AtomicBoolean();
    try (LocalWriter changer = LocalWriter.on(site);
        LocalWriter appender = LocalWriter.on(site)) {
      changer.run("CREATE TABLE t AS SELECT range AS k FROM range(-50000, 0)");
      Appends.together(
          2,
          number -> {
            if (number == 0) {
              try {
                changer.run(
                    "CREATE OR REPLACE TABLE t AS SELECT DISTINCT k FROM t",
                    "ALTER TABLE t ADD COLUMN tags INT[] DEFAULT [7]");
              } finally {
                isDone.set(true);
              }
            }
            while (!isDone.get()) {
              appender.run("INSERT INTO t (k) VALUES (" + appended.getAndIncrement() + ")");
            }
          });
      assertThat(changer.query("SELECT count(*), count(DISTINCT k), count(tags) FROM t"))
          .containsExactly("%1$s|%1$s|%1$s".formatted(50_000 + appended.get()));
      assertThat(
              changer.query(
                  "FROM __ducklake_metadata_lake.ducklake_metadata WHERE key ="
                      + " 'pintail_appends_wait'"))
          .isEmpty();
    }
  }

  @Test
  void processesCreateOneLakeAndAppendToIt() throws Exception {
    int writers = 3;
    int turns = 16;
    List<WriterProcess> processes =
        Stream.generate(() -> new WriterProcess(directory)).limit(writers).toList();
    try {
      processes.forEach(process -> process.run("SELECT 'started'"));
      // The later rounds are closer races, as the processes have loaded their classes by then.
      for (int round = 0; round < 6; round++) {
        TestCatalog catalog = round % 3 == 1 ? TestCatalog.POSTGRES : TestCatalog.SQLITE;
        Site site = Site.local(catalog, Files.createDirectory(directory.resolve("lake" + round)));
        int appends = round < 2 ? turns : 1;
        Appends.together(
            writers,
            number -> {
              Writer writer = processes.get(number);
              writer.run(site.attachSql());
              writer.run(Appends.CREATE);
              for (int turn = 0; turn < appends; turn++) {
                writer.run(Appends.sql(number, turn));
              }
              writer.run("USE memory", "DETACH lake");
            });
        try (LocalWriter reader = LocalWriter.on(site)) {
          Appends.check(reader, writers, appends);
          // One for the lake, one for the table, and one for each append.
          assertThat(reader.lake().history().snapshots()).hasSize(2 + writers * appends);
        }
      }
    } finally {
      processes.forEach(WriterProcess::close);
    }
  }

  @ParameterizedTest
  @EnumSource
  void exactlyOneOfManyOpenersCreatesTheLake(TestCatalog catalog) throws Exception {
    LakeConfig config =
        LakeConfig.of(catalog.newLocation(directory)).withDataPath(directory + "/data/");
    AtomicInteger creators = new AtomicInteger();
    Appends.together(
        8,
        number -> {
          try (Lake lake = Lake.open(config)) {
            creators.addAndGet(lake.wasCreated() ? 1 : 0);
          }
        });
    assertThat(creators).hasValue(1);
  }

  @ParameterizedTest
  @EnumSource(names = {"SQLITE", "POSTGRES"})
  void aConflictNamesTheTableAndTheSnapshot(TestCatalog catalog) {
    Site site = Site.local(catalog, directory);
    try (LocalWriter loser = LocalWriter.on(site);
        LocalWriter winner = LocalWriter.on(site)) {
      // Inlined rows, and rows in a file.
      for (int size : new int[] {2, 50}) {
        loser.run(
            "CREATE OR REPLACE TABLE orders AS SELECT range AS id, 0 AS v FROM range(%d)"
                .formatted(size));
        loser.run("BEGIN", "UPDATE orders SET v = v + 1 WHERE id = 1");
        winner.run("UPDATE orders SET v = v + 10 WHERE id = 1");
        long culprit = winner.lake().lastCommitted().orElseThrow();
        winner.run("CREATE OR REPLACE TABLE unrelated (i INT)");

        assertThatThrownBy(() -> loser.run("COMMIT"))
            .hasMessageContainingAll("orders", "snapshot " + culprit + " ")
            .isInstanceOfSatisfying(
                LakeException.class, e -> assertThat(e.code().sqlState()).isEqualTo("40001"));
        assertThat(loser.query("SELECT v FROM orders WHERE id = 1")).containsExactly("10");
      }
    }
  }

  @Test
  void aRoleThatMayOnlySelectCanRead() throws SQLException {
    String database = TestPostgres.shared().newDatabase();
    Site site = Site.local(TestPostgres.shared().location(database), directory);
    String role = "reader_of_" + database;
    try (LocalWriter owner = LocalWriter.on(site);
        Connection admin = TestPostgres.shared().connect(database);
        Statement statement = admin.createStatement()) {
      owner.run(Appends.CREATE);
      for (int turn = 0; turn < 4; turn++) {
        owner.run(Appends.sql(0, turn));
      }
      statement.execute("CREATE ROLE " + role + " LOGIN");
      statement.execute("GRANT SELECT ON ALL TABLES IN SCHEMA public TO " + role);
    }
    try (LocalWriter reader =
        LocalWriter.on(site.at(site.location().replace("user=postgres", "user=" + role)))) {
      assertThatThrownBy(() -> reader.run(Appends.sql(1, 3)))
          .hasMessageContaining("permission denied")
          .isInstanceOfSatisfying(
              LakeException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.PERMISSION));
      Appends.check(reader, 1, 4);
      assertThat(reader.query("SELECT count(*) FROM events AT (VERSION => 2)"))
          .containsExactly("1");
    }
  }
}
