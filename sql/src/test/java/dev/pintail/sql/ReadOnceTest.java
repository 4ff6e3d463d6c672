package dev.pintail.sql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pintail.model.LakeException;
import dev.pintail.testkit.TestCatalog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A source that would give something else a second time is read once. */
@Timeout(60)
class ReadOnceTest {
  private static final String CSV = "id,v\n1,10\n2,20\n";
  private static ScratchLake lake;

  @TempDir Path directory;

  @BeforeAll
  static void attach() {
    lake = new ScratchLake(TestCatalog.SQLITE);
    lake.run(
        "USE lake",
        // With two files, a filter is worth planning for.
        "CREATE TABLE keys AS SELECT range AS id FROM range(20)",
        "INSERT INTO keys FROM range(20, 40)",
        "CREATE MACRO csv(path) AS TABLE FROM read_csv(path)",
        "CREATE TEMP MACRO own_csv(path) AS TABLE FROM read_csv(path)");
  }

  @AfterAll
  static void close() {
    lake.close();
  }

  @BeforeEach
  void emptyTable() {
    lake.run("DROP TABLE IF EXISTS temp.t", "CREATE OR REPLACE TABLE t (id BIGINT, v BIGINT)");
  }

  @ParameterizedTest
  @EnabledOnOs(OS.LINUX)
  @ValueSource(
      strings = {
        "CREATE OR REPLACE TABLE t AS FROM read_csv('@')",
        "CREATE TEMP TABLE t AS FROM read_csv(['@'])",
        "INSERT INTO t BY NAME FROM read_csv('' || '@')",
        "SET VARIABLE path = '@'; INSERT INTO t FROM read_csv_auto(getvariable('path'))",
        "INSERT INTO t FROM csv('@')",
        "INSERT INTO t FROM own_csv('@')",
        "INSERT INTO t SELECT id, v FROM keys JOIN read_csv('@') USING (id) WHERE keys.id < 9",
        "INSERT INTO t SELECT a.id, b.v FROM read_csv('@') a JOIN read_csv('@') b USING (id)",
        "INSERT INTO t SELECT id, v FROM read_csv('@', filename = true) WHERE filename = '@'",
        "INSERT INTO t SELECT id, coalesce(#2, #3) FROM (PIVOT read_csv('@') ON v USING max(v))",
        "COPY t FROM '@'",
        "CREATE TEMP TABLE t AS FROM t; COPY t (id, v) FROM ('@') (HEADER)",
        "CREATE TEMP TABLE t AS FROM t; INSERT INTO t FROM read_csv('@')",
        "MERGE INTO t USING read_csv('@') USING (id) WHEN NOT MATCHED THEN INSERT",
        "MERGE INTO t USING read_csv('@') s SEMI JOIN keys USING (id) USING (id) WHEN MATCHED THEN"
            + " DELETE WHEN NOT MATCHED THEN INSERT",
        "INSERT INTO t VALUES (1, 0), (2, 0); UPDATE t SET v = s.v FROM read_csv('@') s WHERE s.id"
            + " = t.id",
        "INSERT INTO t SELECT id, id * 10 FROM keys; DELETE FROM t WHERE id NOT IN (SELECT id FROM"
            + " read_csv('@'))",
        "CREATE OR REPLACE TEMP VIEW piped AS FROM read_csv('@'); INSERT INTO t FROM piped"
      })
  void everyRowOfAPipeArrives(String script) throws IOException {
    withPipe(CSV.getBytes(UTF_8), script);

    assertRowsArrived();
  }

  @ParameterizedTest
  @EnabledOnOs(OS.LINUX)
  @ValueSource(strings = {"json", "parquet"})
  void otherFormats(String format) throws IOException {
    Path file = directory.resolve("rows." + format);
    lake.run("COPY (SELECT id, id * 10 AS v FROM range(1, 3) r(id)) TO '%s'".formatted(file));

    withPipe(Files.readAllBytes(file), "INSERT INTO t FROM read_%s('@')".formatted(format));

    assertRowsArrived();
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void describingAQueryLeavesItsRows() throws IOException {
    try (OpenPipe pipe = new OpenPipe()) {
      pipe.write(CSV.getBytes(UTF_8));
      pipe.end();
      String query =
          "SELECT sum(v) FROM keys JOIN read_csv('%s') USING (id) WHERE id > 0"
              .formatted(pipe.path);

      lake.session.describe(SqlStatement.of(query), List.of());

      assertThat(lake.rows(query)).containsExactly(List.of("30"));
    }
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void aStatementThatMeetsAConflictStillHasItsRows() throws Exception {
    lake.run("INSERT INTO t VALUES (1, 0), (2, 0)");
    try (OpenPipe pipe = new OpenPipe();
        Database other = new Database();
        Session rival = other.connect()) {
      rival.execute("ATTACH 'ducklake:%s' AS lake".formatted(lake.location)).close();
      CompletableFuture<Void> update =
          start("UPDATE t SET v = t.v + s.v FROM read_csv('%s') s WHERE s.id = t.id", pipe);

      rival.execute("UPDATE lake.t SET v = 1").close();
      pipe.end();
      update.get();
    }

    assertThat(lake.rows("SELECT v FROM t ORDER BY id"))
        .containsExactly(List.of("11"), List.of("21"));
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void waitingForAPipeCanBeCancelled() throws Exception {
    try (OpenPipe pipe = new OpenPipe()) {
      CompletableFuture<Void> insert = start("INSERT INTO t FROM read_csv('%s')", pipe);

      lake.session.cancel();

      assertThatThrownBy(insert::get)
          .cause()
          .isInstanceOf(LakeException.class)
          .hasMessageContaining("cancel");
    }
    assertThat(lake.rows("FROM t")).isEmpty();
  }

  @Test
  void aFileThatChangesGivesItsOwnTypesToItsValues() throws IOException {
    Files.writeString(directory.resolve("0.csv"), "v\n1\n");
    Files.writeString(directory.resolve("1.csv"), "v\n2.5\n");
    // The path changes after so many looks at it.
    for (int looks = 1; looks < 9; looks++) {
      lake.run(
          "CREATE OR REPLACE TEMP SEQUENCE looks",
          "CREATE OR REPLACE TABLE t AS FROM read_csv('%s/' || (nextval('looks') > %s)::INT || '.csv')"
              .formatted(directory, looks));

      assertThat(lake.rows("FROM t").get(0).get(0)).isIn("1", "2.5");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "MERGE INTO t USING keys ON t.id = keys.id AND random() < 0.5 WHEN MATCHED THEN UPDATE SET"
            + " v = 1 WHEN NOT MATCHED THEN INSERT VALUES (id, 1) WHEN NOT MATCHED BY SOURCE THEN"
            + " DELETE",
        "MERGE INTO t USING keys USING (id) WHEN MATCHED AND random() < 0.5 THEN UPDATE SET v = 1"
            + " WHEN MATCHED THEN UPDATE SET v = 1, id = t.id",
        "MERGE INTO t USING keys JOIN (SELECT id, random() < 0.5 AS heads FROM keys) USING (id) ON"
            + " t.id = keys.id AND heads WHEN MATCHED THEN UPDATE SET v = 1 WHEN NOT MATCHED THEN"
            + " INSERT VALUES (id, 1) WHEN NOT MATCHED BY SOURCE THEN DELETE",
        "WITH c AS (SELECT id, uuid() AS u FROM keys) MERGE INTO t USING c USING (id) WHEN MATCHED"
            + " AND u IN (SELECT u FROM c) THEN UPDATE SET v = 1"
      })
  void aMergeDrawsEachRandomValueOnce(String merge) {
    lake.run("INSERT INTO t SELECT id, 0 FROM keys", merge);

    assertThat(lake.rows("SELECT count(*), count(DISTINCT id), sum(v) FROM t"))
        .containsExactly(List.of("40", "40", "40"));
  }

  @Test
  void aPartitionHoldsTheValueThatItWasChosenFor() {
    lake.run(
        "ALTER TABLE t SET PARTITIONED BY (v)",
        "CREATE OR REPLACE TEMP SEQUENCE ids",
        "INSERT INTO t SELECT nextval('ids'), random() * 2 FROM keys",
        "UPDATE t SET v = random() * 2");

    assertThat(
            lake.rows(
                "SELECT max(id), count(*) FILTER (contains(filename, 'v=' || v)), nextval('ids')"
                    + " FROM t"))
        .containsExactly(List.of("40", "40", "41"));
  }

  @Test
  void anArgumentOfExecuteHasOneValue() {
    lake.run(
        "PREPARE twice AS INSERT INTO t SELECT $1, $1 FROM keys", "EXECUTE twice(random() * 1e15)");

    assertThat(lake.rows("SELECT count(DISTINCT id), bool_and(id = v) FROM t"))
        .containsExactly(List.of("1", "true"));
  }

  /** Returns when the statement is reading the pipe, which is left open. */
  private static CompletableFuture<Void> start(String statement, OpenPipe pipe) throws IOException {
    CompletableFuture<Void> running =
        CompletableFuture.runAsync(() -> lake.run(statement.formatted(pipe.path)));
    pipe.write((CSV + "0,0\n".repeat(100_000)).getBytes(UTF_8));
    return running;
  }

  private static void withPipe(byte[] content, String script) throws IOException {
    try (OpenPipe pipe = new OpenPipe()) {
      pipe.write(content);
      pipe.end();
      SqlStatement.split(script.replace("@", pipe.path))
          .forEach(statement -> lake.run(statement.sql()));
    }
  }

  private static void assertRowsArrived() {
    assertThat(lake.rows("FROM t ORDER BY id"))
        .containsExactly(List.of("1", "10"), List.of("2", "20"));
  }
}
