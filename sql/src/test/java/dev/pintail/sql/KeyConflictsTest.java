package dev.pintail.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pintail.model.Type;
import dev.pintail.model.value.DuckSql;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Statements that go by keys conflict if, and only if, they share one. */
class KeyConflictsTest {
  private static final String UPSERT =
      " WHEN MATCHED THEN UPDATE SET v = t.v + 1 WHEN NOT MATCHED THEN INSERT (k, v) VALUES (s.k,"
          + " 1)";
  private static final String SOURCE = "(VALUES (%1$s), (%2$s)) s(k)";
  private static final String INSERT = "INSERT INTO t (k, v) SELECT s.k, 1 FROM ";
  private static final String ABSENT = " WHERE NOT EXISTS (SELECT 1 FROM t WHERE t.k = s.k)";
  private static final String MERGE = "MERGE INTO t USING " + SOURCE + " ON t.k = s.k" + UPSERT;

  private static final Rivals LAKE = new Rivals();
  @TempDir static Path directory;

  @AfterAll
  static void close() {
    LAKE.close();
  }

  static Stream<String> upserts() {
    return Stream.of(
        MERGE, INSERT + SOURCE + ABSENT, INSERT + SOURCE + " WHERE k NOT IN (SELECT k FROM t)");
  }

  static Stream<String> moreUpserts() {
    return Stream.of(
        "MERGE INTO t USING " + SOURCE + " USING (k)" + UPSERT,
        "MERGE INTO t USING (SELECT unnest([%1$s, %2$s])::BIGINT AS k) s ON s.k IS NOT DISTINCT"
            + " FROM t.k"
            + UPSERT,
        "MERGE INTO t USING (VALUES ('0%1$s'), ('0%2$s')) s(k) ON t.k = s.k" + UPSERT,
        "MERGE INTO t USING " + SOURCE + " JOIN range(100) r(n) ON n = s.k ON t.k = n" + UPSERT,
        INSERT + SOURCE + " ANTI JOIN t USING (k)",
        INSERT + SOURCE + " LEFT JOIN lake.main.t ON lake.main.t.k = s.k WHERE t.k IS NULL",
        INSERT + "range(100) s(k) ANTI JOIN t ON t.k = s.k WHERE s.k IN (%1$s, %2$s)",
        INSERT + "(SELECT DISTINCT k, random() < 2 FROM " + SOURCE + ") s" + ABSENT,
        INSERT + "read_csv('{numbers}') s" + ABSENT + " AND s.k IN (%1$s, %2$s)",
        INSERT + "numbers s" + ABSENT + " AND k IN (%1$s, %2$s)",
        "WITH s AS (FROM '{numbers}' WHERE k IN (%1$s, %2$s)) " + INSERT + "s" + ABSENT,
        "INSERT INTO t (k, v) SELECT n, 1 FROM (VALUES (%1$s), (%2$s)) s(n) WHERE NOT EXISTS (FROM"
            + " t WHERE k = n)");
  }

  @ParameterizedTest
  @MethodSource("upserts")
  void upsertsOfInterleavedKeysBothCommitAndOfOneKeyDoNot(String form) {
    create(0);
    assertThat(LAKE.commitsBeside(form.formatted(3, 13), form.formatted(2, 12))).isTrue();
    assertThat(LAKE.commitsBeside(form.formatted(15, 17), form.formatted(14, 17))).isFalse();
    assertThat(LAKE.value("SELECT list(k ORDER BY k) FROM t WHERE k >= 10"))
        .isEqualTo("[12, 13, 15, 17]");
    assertThat(LAKE.value("SELECT sum(v) FROM t WHERE k < 10"))
        .isEqualTo(form.startsWith("MERGE") ? "2" : "0");
  }

  @Tag("slow")
  @ParameterizedTest
  @MethodSource("moreUpserts")
  void soDoOtherForms(String form) {
    String file = directory.resolve("numbers.csv").toString();
    LAKE.ours.run(
        "CREATE TABLE IF NOT EXISTS numbers AS FROM range(100) r(k)",
        "COPY numbers TO " + DuckSql.literal(file));
    upsertsOfInterleavedKeysBothCommitAndOfOneKeyDoNot(form.replace("{numbers}", file));
  }

  @Tag("slow")
  @ParameterizedTest
  @ValueSource(
      strings = {
        "UPDATE t SET v = 1 FROM " + SOURCE + " WHERE t.k = s.k",
        "UPDATE t x SET v = 1 FROM range(2) r, " + SOURCE + " WHERE s.k + 0 = x.k",
        "DELETE FROM t USING " + SOURCE + " WHERE t.k = s.k",
        "DELETE FROM t WHERE k IN (FROM " + SOURCE + ")",
        "DELETE FROM t WHERE (v, k) IN (SELECT n, k FROM range(2) r(n), " + SOURCE + ")",
        "DELETE FROM t WHERE k IN (SELECT k FROM t WHERE k IN (%1$s, %2$s))",
        "UPDATE t SET v = 1 WHERE k IN (SELECT k FROM " + SOURCE + " ORDER BY k LIMIT 2)",
        "UPDATE t SET v = 1 WHERE EXISTS (FROM " + SOURCE + " WHERE s.k = t.k)"
      })
  void changesByJoinConflictOnlyOverTheirKeys(String form) {
    create(100);
    assertThat(LAKE.commitsBeside(form.formatted(2, 4), form.formatted(1, 3))).isTrue();
    assertThat(LAKE.value("SELECT list(k ORDER BY k) FROM t WHERE v = 0"))
        .isEqualTo("[0, 5, 6, 7, 8, 9]");
    assertThat(LAKE.commitsBeside(MERGE.formatted(20, 21), form.formatted(5, 20))).isFalse();
  }

  @Test
  void keysOfSeveralColumnsAreComparedWhole() {
    String merge =
        "MERGE INTO t USING (SELECT i %% 50 AS k, i // 50 AS v FROM range(%s) r(i) WHERE (i + i //"
            + " 50) %% 2 = %s) s USING (k, v) WHEN NOT MATCHED THEN INSERT BY NAME";
    LAKE.ours.run("CREATE OR REPLACE TABLE t (k INT, v INT)");
    assertThat(LAKE.commitsBeside(merge.formatted(2500, 0), merge.formatted(2500, 1))).isTrue();
    assertThat(LAKE.commitsBeside(merge.formatted(2501, 0), merge.formatted(5000, 0))).isFalse();
    assertThat(LAKE.value("SELECT count(*) FROM t")).isEqualTo("2501");
  }

  @Tag("slow")
  @Test
  void manyKeysAreListedAndMoreAreBounded() {
    String merge = "MERGE INTO t USING range(%s) s(k) ON t.k = s.k" + UPSERT;
    create(0);
    assertThat(LAKE.commitsBeside(merge.formatted("0, 200000, 2"), merge.formatted("1, 200000, 2")))
        .isTrue();
    assertThat(
            LAKE.commitsBeside(
                merge.formatted("600000, 600001"), merge.formatted("200000, 600000")))
        .isTrue();
    assertThat(
            LAKE.commitsBeside(
                merge.formatted("999999, 1000000"), merge.formatted("600001, 1000000")))
        .isFalse();
    assertThat(LAKE.value("SELECT count(*) FROM t")).isEqualTo("600002");
  }

  @Test
  void whatDependsOnOtherRowsConflictsWithThem() {
    create(100);
    String bySource = MERGE.formatted(1, 2) + " WHEN NOT MATCHED BY SOURCE AND v > 5 THEN DELETE";
    assertThat(LAKE.commitsBeside(MERGE.formatted(30, 31), bySource)).isFalse();
    String addsNull = INSERT + "(VALUES (NULL::INT)) s(k)" + ABSENT;
    assertThat(
            LAKE.commitsBeside(
                addsNull, INSERT + SOURCE.formatted(40, 41) + " WHERE k NOT IN (SELECT k FROM t)"))
        .isFalse();
    String counts =
        "INSERT INTO t (k, v) SELECT s.k, (SELECT count(*) FROM t) FROM "
            + SOURCE.formatted(50, 51)
            + ABSENT;
    assertThat(LAKE.commitsBeside(MERGE.formatted(32, 33), counts)).isFalse();
  }

  @Tag("slow")
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          VARCHAR       | 'a\\b'                                 | 'c'
          DATE          | DATE '2024-01-01'                      | DATE '2024-01-02'
          DECIMAL(9, 2) | 1.5                                    | 2.25
          DOUBLE        | 0.1                                    | 'nan'::DOUBLE
          BOOLEAN       | true                                   | false
          TIMESTAMPTZ   | TIMESTAMPTZ '2024-01-01 00:00:00+02'   | TIMESTAMPTZ '2024-01-01 00:00:00+03'
          UUID          | '00000000-0000-0000-0000-000000000001' | 'f0000000-0000-0000-0000-000000000001'
          """)
  void keysOfEachTypeAreToldApart(String type, String one, String other) {
    LAKE.ours.inlineUpTo(0);
    for (String form :
        List.of(
            "INSERT INTO t SELECT %1$s, 1 WHERE NOT EXISTS (FROM t WHERE k = %1$s)",
            "MERGE INTO t USING (SELECT %s AS k) s ON t.k = s.k" + UPSERT)) {
      LAKE.ours.run("CREATE OR REPLACE TABLE t (k " + type + ", v INT)");
      assertThat(LAKE.commitsBeside(form.formatted(one), form.formatted(other))).as(form).isTrue();
      LAKE.ours.run("DELETE FROM t");
      assertThat(LAKE.commitsBeside(form.formatted(one), form.formatted(one))).as(form).isFalse();
      assertThat(LAKE.commitsBeside(form.formatted(other), form.formatted(other)))
          .as(form)
          .isFalse();
    }
  }

  @Test
  void parametersAreKeys() {
    create(100);
    SqlStatement merge = SqlStatement.of(MERGE.formatted("?", "?"));
    Runnable ours =
        () ->
            LAKE.ours
                .session
                .execute(
                    merge, List.of(Parameter.of(Type.INT64, 1L), Parameter.of(Type.INT64, 21L)))
                .close();
    assertThat(LAKE.commitsBeside(MERGE.formatted(2, 20), ours)).isTrue();
    assertThat(LAKE.commitsBeside(MERGE.formatted(2, 21), ours)).isFalse();
  }

  @Tag("slow")
  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT count(*) FROM t WHERE k = 1",
        "SELECT v FROM t WHERE k + 0 = 1 AND k < 2",
        "FROM t WHERE k IN (1::BIGINT, 11::BIGINT, 12::BIGINT, 13::BIGINT, 14::BIGINT, 15::BIGINT,"
            + " 16.0)",
        "FROM t WHERE flag",
        "FROM t WHERE flag = true",
        "FROM t WHERE name = 'n1' OR name LIKE 'x%'",
        "FROM t WHERE price = 1.5",
        "FROM t WHERE day = DATE '2024-01-01' + 1",
        "FROM shown WHERE k = 1",
        "FROM query_table('t') WHERE k = 1",
        "FROM t WHERE k IN (FROM range(1, 2))",
        "FROM t AT (VERSION => {now}) WHERE k = 1",
        "EXECUTE one(1)",
        "VALUES ((SELECT v FROM t WHERE k = 1))",
        "SET VARIABLE x = (SELECT v FROM t WHERE k = 1)",
        "CREATE OR REPLACE TEMP TABLE copied AS FROM t WHERE k = 1"
      })
  void aFilteredReadConflictsOnlyOverItsRows(String read) {
    assertThat(commitsAfter(read, 2)).isTrue();
    assertThat(commitsAfter(read, 1)).isFalse();
  }

  @Tag("slow")
  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT count(*) FROM t",
        "SELECT total()",
        "FROM rows_of()",
        "FROM query('FROM t')",
        "PIVOT t ON name USING sum(v)",
        "SUMMARIZE t",
        "COPY t TO '{file}'",
        "FROM t AT (TIMESTAMP => now() + INTERVAL 1 HOUR)",
        "FROM lake.table_changes('t', {now}, {now})",
        "FROM lake.table_insertions('t', {now}, {now})",
        "FROM lake.diff('t', {now} - 1)",
        "FROM range((SELECT max(v) FROM t))",
        "INSERT INTO copied_to SELECT v FROM t"
      })
  void noReadOfCurrentRowsEscapes(String read) {
    assertThat(commitsAfter(read, 1)).isFalse();
  }

  @Test
  void aReadOfAnEarlierVersionIsNoConflict() {
    assertThat(commitsAfter("FROM t AT (VERSION => {now} - 1)", 1)).isTrue();
    assertThat(commitsAfter("FROM t AT (VERSION => {now})", 1)).isFalse();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          DECIMAL(9, 2) | '1.25'             | 2, 3, 4, 5
          DOUBLE        | '0.123'            | 2.5, 3, 4, 5
          TIMESTAMP     | '2024-01-01 10:00' | DATE '2024-02-01', '2024-02-02', '2024-02-03', '2024-02-04'
          """)
  void aListOfMixedConstantsKeepsEachValue(String type, String value, String others) {
    String condition = "k IN (%s, %s)".formatted(value, others);
    String upsert =
        "INSERT INTO t SELECT %s WHERE NOT EXISTS (FROM t WHERE %s)".formatted(value, condition);
    LAKE.ours.run("CREATE OR REPLACE TABLE t (k " + type + ")");
    assertThat(LAKE.commitsBeside(upsert, upsert)).isFalse();
    LAKE.ours.run("DELETE FROM t WHERE " + condition);
    assertThat(LAKE.value("SELECT count(*) FROM t")).isEqualTo("0");
  }

  @Test
  void aReadOfTheCurrentVersionCountsAfterTheTableIsDropped() {
    create(100);
    String copy =
        "CREATE TABLE t AS FROM t AT (VERSION => %s)"
            .formatted(LAKE.value("FROM lake.current_snapshot()"));
    assertThat(LAKE.commitsBeside("UPDATE t SET v = 1 WHERE k = 1", "DROP TABLE t", copy))
        .isFalse();
  }

  @Test
  void aReadUnderAnotherNameOfTheLakeCounts() {
    create(100);
    String upsert = "INSERT INTO t SELECT %1$s, 1 WHERE NOT EXISTS (FROM %2$s.t WHERE k = %1$s)";
    LAKE.ours.run(
        "ATTACH %s AS same (READ_ONLY)"
            .formatted(DuckSql.literal("ducklake:" + LAKE.ours.location)));
    try {
      assertThat(LAKE.commitsBeside(upsert.formatted(20, "lake"), upsert.formatted(21, "same")))
          .isTrue();
      assertThat(LAKE.commitsBeside(upsert.formatted(22, "lake"), upsert.formatted(22, "same")))
          .isFalse();
    } finally {
      LAKE.ours.run("DETACH same");
    }
  }

  @Test
  void aReadCountsAfterTheLakeIsAttachedAnew() {
    create(100);
    LAKE.ours.run(
        "BEGIN",
        "FROM t WHERE k = 1",
        "ATTACH OR REPLACE %s AS lake"
            .formatted(DuckSql.literal("ducklake:" + LAKE.ours.location)));
    LAKE.theyRun("UPDATE t SET v = 10 WHERE k = 1");
    LAKE.ours.run("UPDATE t SET v = 1 WHERE k = 1");
    assertThatThrownBy(() -> LAKE.ours.run("COMMIT")).hasMessageContaining("Transaction conflict");
    assertThat(LAKE.value("SELECT v FROM t WHERE k = 1")).isEqualTo("10");
  }

  @Test
  void aColumnThatIsFilledMissesNoAppendedRow() {
    create(100);
    String add = "ALTER TABLE t ADD COLUMN tags INT[] DEFAULT [7]";
    assertThat(LAKE.commitsBeside("INSERT INTO t VALUES (10, 0)", add)).isFalse();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"rewrite_data_files('t', delete_threshold => 0.1)", "merge_adjacent_files('t')"})
  void aDeleteCannotHideInACompaction(String call) {
    create(0);
    LAKE.ours.run(
        "DELETE FROM t WHERE k > 7", "INSERT INTO t VALUES (1, 1)", "INSERT INTO t VALUES (2, 1)");
    String picked = call.startsWith("merge") ? "v = 1" : "v = 0";
    LAKE.ours.run("BEGIN", "CALL lake." + call, "DELETE FROM t WHERE k = 1 AND " + picked);
    assertThatThrownBy(() -> LAKE.ours.run("COMMIT")).hasMessageContaining("either compact");
    assertThat(LAKE.value("SELECT count(*) FROM t")).isEqualTo("10");
  }

  @Test
  void aDeleteOfOldRowsLeavesNewOnesToOthers() {
    LAKE.ours.run(
        "CREATE OR REPLACE TABLE t AS SELECT TIMESTAMP '2000-01-01' + to_years(range * 999) AS"
            + " made, range AS v FROM range(2)");
    assertThat(
            LAKE.commitsBeside(
                "UPDATE t SET v = 5 WHERE v = 1", "DELETE FROM t WHERE made < now()::TIMESTAMP"))
        .isTrue();
  }

  /** Whether a transaction that reads and appends commits, while a rival updates a row. */
  private static boolean commitsAfter(String read, int updated) {
    if (LAKE.value("SELECT count(*) FROM duckdb_views() WHERE view_name = 'shown'").equals("0")) {
      create(100);
      LAKE.ours.run(
          "CREATE VIEW shown AS SELECT k, v FROM t",
          "CREATE MACRO total() AS (SELECT sum(v) FROM t)",
          "CREATE MACRO rows_of() AS TABLE FROM t",
          "PREPARE one AS FROM t WHERE k = $1",
          "CREATE TEMP TABLE copied_to (v INT)");
    }
    LAKE.ours.run(
        "CREATE OR REPLACE TABLE t AS SELECT k, 0 AS v, k = 1 AS flag, 'n' || k AS name, (k +"
            + " 0.5)::DECIMAL(9, 2) AS price, DATE '2024-01-01' + k::INT AS day FROM range(5) r(k)",
        "INSERT INTO t (k) VALUES (98)");
    String sql =
        read.replace("{now}", LAKE.value("FROM lake.current_snapshot()"))
            .replace("{file}", directory.resolve("out.csv").toString());
    return LAKE.commitsBeside(
        "UPDATE t SET v = 1 WHERE k = " + updated, sql, "INSERT INTO t (k) VALUES (99)");
  }

  private static void create(int inliningLimit) {
    LAKE.ours.inlineUpTo(inliningLimit);
    LAKE.ours.run("CREATE OR REPLACE TABLE t AS SELECT k::INT AS k, 0 AS v FROM range(10) r(k)");
  }
}
