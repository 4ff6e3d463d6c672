package dev.pintail.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every query that runs on DuckDB's own tables gives the same rows, names and types in a lake. */
@Tag("slow")
class QueryGrammarTest {
  /** Each gives the columns k, g and n. */
  private static final List<String> TABLES =
      List.of(
          "t",
          "\"T\"",
          "main.t",
          "lake.t",
          "LAKE.main.t",
          "raw.t",
          "lake.raw.t",
          "\"odd schema\".\"a.b\"",
          "v",
          "raw.v",
          "temp_v",
          "memory.main.mem_v",
          "memory.mem_t",
          "rows_of('raw.t')",
          "rows_of(t)",
          "temp_rows(getvariable('wanted'))",
          "above(0)",
          "raw.above(k := 1)",
          "query_table('r' || 'aw.t')",
          "query_table(['t', 'raw.t'])",
          "query('FROM lake.raw.v')");

  /** Each puts a table in some position, and gives the same three columns. */
  private static final List<String> POSITIONS =
      List.of(
          "SELECT k, g, n FROM %s",
          "FROM %s SELECT * REPLACE (twice(n) AS n) WHERE k > 1",
          "SELECT a.k, b.g, a.n FROM %s a, %s b WHERE a.k = b.k",
          "SELECT k, a.g, b.n FROM %s a LEFT JOIN %s b USING (k)",
          "SELECT a.k, b.g, b.n FROM (SELECT DISTINCT k FROM %s) a, LATERAL (FROM %s i WHERE i.k ="
              + " a.k) b",
          "SELECT a.* FROM %s a ASOF JOIN (SELECT DISTINCT k FROM %s) b ON a.k > b.k",
          "FROM %s a SEMI JOIN %s b ON a.k = b.k + 1",
          "FROM %s a WHERE k IN (SELECT k + 1 FROM %s)",
          "SELECT k, g, (SELECT max(b.n) FROM %s b WHERE b.k <= a.k) AS n FROM %s a",
          "FROM %s a QUALIFY rank() OVER (ORDER BY k) <= (SELECT count(DISTINCT g) FROM %s)",
          "SELECT k, g, max(n) AS n FROM %s GROUP BY k, g HAVING k >= (SELECT min(k) FROM %s)",
          "FROM %s UNION ALL BY NAME SELECT n, g, k FROM %s",
          "FROM %s EXCEPT ALL FROM %s WHERE k = 2",
          "WITH t AS (FROM %s WHERE k < 3) FROM t UNION FROM %s",
          "WITH c AS MATERIALIZED (FROM %s), v AS (FROM c) FROM v",
          "WITH RECURSIVE r AS (FROM %s UNION SELECT k + 1, g, n FROM r WHERE k < 3) FROM r",
          "SELECT COLUMNS('^[kgn]$') FROM %s x USING SAMPLE 100 PERCENT (bernoulli)",
          "SELECT k, g, list_transform([n], lambda e: twice(e))[1] AS n FROM %s",
          "SELECT k, g, n FROM (UNPIVOT (FROM %s PIVOT (max(n) FOR g IN ('a', 'b'))) ON a, b INTO"
              + " NAME g VALUE n)",
          "SELECT k, g, n FROM (UNPIVOT (PIVOT %s ON coalesce(g, 'z') IN (SELECT 'a') USING max(n)"
              + " GROUP BY k) ON a INTO NAME g VALUE n)");

  /** Each is a whole query over a table. */
  private static final List<String> ENDINGS =
      List.of(
          "FROM %s",
          "SELECT count(*), sum(twice(n)) FROM %s",
          "PIVOT %s ON g USING sum(n), max(twice(n))",
          "PIVOT %s ON k, g",
          "DESCRIBE FROM %s",
          "SELECT column_name, min, max, count FROM (SUMMARIZE FROM %s)");

  @ParameterizedTest
  @ValueSource(strings = {"positions.sql", "pivots.sql", "macros.sql", "corners.sql"})
  void writtenQueriesAgree(String script) throws Exception {
    try (JudgedLake both = new JudgedLake()) {
      both.play("grammar/tables.sql");
      both.play("grammar/" + script);
      assertThat(both.disagreements).isEmpty();
    }
  }

  @Test
  void composedQueriesAgree() throws Exception {
    Random random = new Random(Long.getLong("seed", 1));
    try (JudgedLake both = new JudgedLake()) {
      both.play("grammar/tables.sql");
      for (int i = Integer.getInteger("queries", 40); i > 0; i--) {
        both.agree(pick(ENDINGS, random).formatted(table(random, random.nextInt(3))));
      }
      assertThat(both.disagreements).isEmpty();
    }
  }

  private static String table(Random random, int depth) {
    return depth == 0
        ? pick(TABLES, random)
        : "("
            + pick(POSITIONS, random)
                .formatted(table(random, depth - 1), table(random, random.nextInt(depth)))
            + ")";
  }

  private static String pick(List<String> choices, Random random) {
    return choices.get(random.nextInt(choices.size()));
  }
}
