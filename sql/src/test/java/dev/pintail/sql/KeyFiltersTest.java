package dev.pintail.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pintail.model.LakeException;
import dev.pintail.testkit.TestCatalog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Narrowing a scan to a statement's keys never changes what the statement does. DuckDB's own tables
 * judge that. The rows are inlined, so that the filter is applied to each.
 */
class KeyFiltersTest {
  private static final String ROWS =
      """
      SELECT nullif(i % 7, 6)::INT AS k, nullif(i % 4, 3)::BIGINT AS j, ['a', 'A', 'b', 'e', chr(233), NULL][i % 6 + 1] AS w,
        [0, -0.0::DOUBLE, 1, 0.1, 'nan'::DOUBLE, NULL][i % 6 + 1] AS f, (i / 2)::DECIMAL(9, 1) AS d, i::INT AS v, 'a' AS "user"
      FROM range(12) r(i)\
      """;
  private static final List<String> SOURCES =
      List.of(
          "src s",
          "src s",
          "(FROM src WHERE n > 1) s",
          "(FROM src ORDER BY n LIMIT 2) s",
          "(SELECT DISTINCT * FROM src) s",
          "(SELECT * REPLACE (w COLLATE nocase AS w) FROM src) s",
          "(SELECT * REPLACE (w COLLATE noaccent AS w) FROM src) s",
          "(SELECT * REPLACE (k / 2 AS k, '0' || j AS j) FROM src) s",
          "(SELECT *, {'k': 1} AS t FROM src) s",
          "(SELECT k, j, w, f, v AS n FROM t WHERE v IN (1, 8)) s",
          "(FROM src WHERE false) s",
          "cte s",
          "src s LEFT JOIN range(2) r(m) ON m = s.n",
          "src s RIGHT JOIN range(3, 9) r(m) ON m = s.n",
          "range(2) r(m), src s");
  private static final List<String> TESTS =
      List.of(
          "t.k = s.k",
          "t.k = s.k",
          "s.j = t.j",
          "t.w = s.w",
          "t.f = s.f",
          "t.d = s.k",
          "t.k = s.f",
          "t.v = n",
          "v = n + 1",
          "t.k = k",
          "t.k = t.j",
          "t.k IS NOT DISTINCT FROM s.k",
          "t.w IS NOT DISTINCT FROM s.w",
          "t.k = coalesce(s.k, 0)",
          "t.w = s.w COLLATE nocase",
          "t.w COLLATE nocase = s.w",
          "t.k + 1 = s.k",
          "(t.k = s.k OR t.j = s.j)",
          "t.k <> s.k",
          "s.n > 2",
          "s.k IS NULL",
          "t.v < 6",
          "t.k IN (1, 2, 3, 4, 9, NULL)");
  private static final List<String> LOOKUPS =
      List.of(
          "EXISTS (FROM {B} WHERE {on})",
          "NOT EXISTS (SELECT 1 FROM {B} WHERE {on})",
          "EXISTS (SELECT count(*) FROM {B} WHERE {on})",
          "(SELECT count(*) FROM {B} WHERE {on}) = 1",
          "{a}.k IN (SELECT {b}.k FROM {B})",
          "{a}.k NOT IN (SELECT {b}.k FROM {B})",
          "({a}.w NOT IN (SELECT {b}.w FROM {B})) IS NULL",
          "({a}.k, {a}.j) IN (SELECT {b}.k, {b}.j FROM {B})",
          "({a}.k, {a}.j) NOT IN (SELECT {b}.k, {b}.j FROM {B})",
          "{a}.k IN (SELECT {b}.k FROM {B} WHERE {on})",
          "{a}.k IN (SELECT {b}.k FROM {B} ORDER BY 1 LIMIT 2)",
          "{a}.k = (SELECT max({b}.k) FROM {B})",
          "{a}.k > ANY (SELECT {b}.k FROM {B})");
  private static final List<String> JOINS = List.of("", "LEFT", "RIGHT", "FULL", "SEMI", "ANTI");

  private static final ScratchLake LAKE = new ScratchLake(TestCatalog.SQLITE);

  @BeforeAll
  static void create() {
    LAKE.inlineUpTo(1_000);
    LAKE.run(
        "CREATE TABLE lake.t AS " + ROWS,
        "CREATE TABLE memory.t AS " + ROWS,
        "CREATE TEMP TABLE src AS FROM (VALUES (1, 1, 'a', 0::DOUBLE, 1), (2, NULL, 'e', 'nan', 2),"
            + " (NULL, 2, NULL, 0.1, 3), (9, 0, 'B', 1, 4)) v(k, j, w, f, n)");
  }

  @AfterAll
  static void close() {
    LAKE.close();
  }

  @Test
  void aFewRandomStatements() {
    check(1, 15);
  }

  @Tag("slow")
  @Test
  void manyRandomStatements() {
    check(Long.getLong("seed", 2), Integer.getInteger("statements", 200));
  }

  @Tag("slow")
  @ParameterizedTest
  @ValueSource(
      strings = {
        "DELETE FROM t WHERE k IN (SELECT k FROM src WHERE w = user)",
        "DELETE FROM t WHERE k IN (SELECT v)",
        "INSERT INTO t (v) SELECT n FROM t, unnest([j, 1]) u(n) WHERE t.k = u.n",
        "DELETE FROM t WHERE EXISTS (FROM src t WHERE t.k = t.n)",
        "DELETE FROM t USING (SELECT w::INT AS k FROM src) s WHERE t.k = s.k AND false",
        "WITH src AS (SELECT 5 AS k) DELETE FROM t WHERE k IN (WITH src AS (SELECT k - 1 AS k FROM"
            + " src) FROM src)",
        "INSERT INTO t (v) SELECT n FROM src WHERE EXISTS (SELECT 4 AS n FROM t WHERE t.v = n + 7)",
        "INSERT INTO t (v) SELECT n FROM src s ASOF JOIN t ON s.n >= t.v WHERE t.k = s.k",
        "INSERT INTO t (v) SELECT n FROM src s POSITIONAL JOIN t WHERE t.v = s.n",
        "INSERT INTO t (v) SELECT (SELECT count(*) FROM t WHERE t.k IS NOT DISTINCT FROM s.n) FROM"
            + " src s GROUP BY ROLLUP (n)"
      })
  void statementsThatMightMislead(String statement) {
    assertThat(outcome("lake", statement)).isEqualTo(outcome("memory", statement)).isNotEmpty();
  }

  @Test
  void aCollationOfTheSessionIsHeeded() {
    String statement = "DELETE FROM t USING src s WHERE t.w = s.w";
    LAKE.run("SET default_collation = 'nocase'");
    try {
      assertThat(outcome("lake", statement)).isEqualTo(outcome("memory", statement)).hasSize(4);
    } finally {
      LAKE.run("RESET default_collation");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "(SELECT (random() * 11)::INT AS n FROM range(4))",
        "(FROM range(12) r(n) USING SAMPLE 4)",
        "chance",
        "generated"
      })
  void aSourceThatIsLeftToChanceFindsItsRows(String source) {
    LAKE.run(
        "CREATE OR REPLACE TEMP VIEW chance AS SELECT (random() * 11)::INT AS n FROM range(4)",
        "CREATE OR REPLACE TEMP TABLE generated (i INT, n INT AS ((random() * 11)::INT))",
        "INSERT INTO generated FROM range(4)");
    for (int i = 0; i < 2; i++) {
      assertThat(
              outcome(
                  "lake",
                  "INSERT INTO t (v) SELECT -1 FROM "
                      + source
                      + " s WHERE NOT EXISTS (FROM t WHERE t.v = s.n)"))
          .hasSize(12);
    }
  }

  @Test
  void filesWithoutTheKeysAreNotOpened() throws IOException {
    LAKE.run(
        "CREATE TABLE lake.parts (k INT, v INT)",
        "ALTER TABLE lake.parts SET PARTITIONED BY (k)",
        "CALL lake.set_option('data_inlining_row_limit', 0, table_name => 'parts')",
        "INSERT INTO lake.parts VALUES (1, 0), (2, 0), (3, 0)");
    Files.delete(Path.of(LAKE.rows("SELECT filename FROM lake.parts WHERE k = 2").get(0).get(0)));
    LAKE.run(
        "MERGE INTO lake.parts USING (VALUES (1), (3)) s(k) USING (k) WHEN MATCHED THEN UPDATE SET"
            + " v = 1");
    assertThat(LAKE.rows("SELECT sum(v) FROM lake.parts WHERE k <> 2"))
        .containsExactly(List.of("2"));
  }

  private static void check(long seed, int count) {
    Random random = new Random(seed);
    int valid = 0;
    for (int i = 0; i < count; i++) {
      String statement =
          "WITH cte AS (SELECT * FROM src QUALIFY row_number() OVER (ORDER BY n) > 1) "
              + statement(random);
      List<List<String>> expected = outcome("memory", statement);
      if (!expected.isEmpty()) {
        valid++;
        assertThat(outcome("lake", statement)).as(statement).isEqualTo(expected);
      }
    }
    assertThat(valid).isGreaterThan(count / 2);
  }

  private static String statement(Random random) {
    String source = pick(random, SOURCES);
    String on = pick(random, TESTS) + (random.nextBoolean() ? "" : " AND " + pick(random, TESTS));
    String lookup = pick(random, LOOKUPS).replace("{on}", on);
    String join = " " + pick(random, JOINS) + " JOIN ";
    String where = random.nextBoolean() ? "" : " WHERE " + pick(random, TESTS);
    String joined = random.nextInt(4) == 0 ? " USING (k, j)" : " ON " + on;
    return switch (random.nextInt(7)) {
      case 0 -> "DELETE FROM t USING %s WHERE %s".formatted(source, on);
      case 1 ->
          "UPDATE t SET v = -1 WHERE "
              + lookup.replace("{a}", "t").replace("{b}", "s").replace("{B}", source);
      case 2, 3 ->
          "INSERT INTO t (v) SELECT n FROM %s WHERE %s"
              .formatted(
                  source, lookup.replace("{a}", "s").replace("{b}", "t").replace("{B}", "t"));
      case 4 -> "INSERT INTO t (v) SELECT -count(*) FROM " + source + join + "t" + joined + where;
      case 5 ->
          "INSERT INTO t (v) SELECT -count(*) FROM t"
              + join
              + "(SELECT s.* FROM "
              + source
              + ") s"
              + joined
              + where;
      default ->
          "MERGE INTO t USING (SELECT s.* FROM %s) s%s WHEN NOT MATCHED THEN INSERT (v) VALUES (n)%s"
              .formatted(
                  source,
                  joined,
                  random.nextBoolean() ? "" : " WHEN NOT MATCHED BY SOURCE THEN UPDATE SET v = -1");
    };
  }

  /**
   * The table after the statement, with a row of NULLs if it is empty. No rows if the statement
   * fails.
   */
  private static List<List<String>> outcome(String database, String statement) {
    LAKE.run("USE " + database, "BEGIN");
    try {
      LAKE.run(statement);
      return LAKE.rows("SELECT k, v FROM (SELECT 1) LEFT JOIN t ON true ORDER BY ALL");
    } catch (LakeException e) {
      assertThat(database).as("%s: %s", statement, e.getMessage()).isEqualTo("memory");
      return List.of();
    } finally {
      LAKE.run("ROLLBACK");
    }
  }

  private static String pick(Random random, List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
