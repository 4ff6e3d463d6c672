package dev.pintail.jdbc.internal;

import static dev.pintail.jdbc.internal.Jdbc.assertFails;
import static dev.pintail.jdbc.internal.Jdbc.query;
import static dev.pintail.jdbc.internal.Jdbc.run;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Long chains run, and what is too deep is refused. None of it ends the JVM. */
@Tag("slow")
class DeepStatementsTest extends OnLake {
  private static final int SMALL_STACK = 256 << 10;

  @Test
  void longChainsRunOnASmallStack() throws Exception {
    run(connection, "INSERT INTO t VALUES (1, 'a')");
    assertThat(onSmallStack(ctes(1000))).containsExactly("1000");
    assertThat(onSmallStack("SELECT id" + " + 1".repeat(899) + " AS n FROM t"))
        .containsExactly("900");
    assertThat(onSmallStack("SELECT id FROM t" + chain(300, i -> " EXCEPT SELECT -" + i)))
        .containsExactly("1");
    assertThat(onSmallStack("SELECT count(*) FROM t" + chain(60, i -> ", (SELECT 1) j" + i)))
        .containsExactly("1");
    assertThat(onSmallStack("FROM (".repeat(150) + "SELECT id FROM t" + ")".repeat(150)))
        .containsExactly("1");
    assertThat(onSmallStack("SELECT NULL::INT" + "[]".repeat(300) + " IS NULL"))
        .containsExactly("true");
  }

  @Test
  void longerOnesAreRefused() throws SQLException {
    for (String sql :
        List.of(
            ctes(2500),
            "SELECT id" + " + 1".repeat(20_000) + " FROM t",
            "SELECT " + "NOT ".repeat(20_000) + "true",
            "SELECT NULL::INT" + "[]".repeat(20_000),
            "SET max_expression_depth = 1000000")) {
      assertFails("54000", () -> run(connection, sql));
    }
    assertThat(ids()).isEmpty();
  }

  @Test
  void variantsAreStoredUpToTheirLimit() throws SQLException {
    String objects = "repeat('{\"a\":', 100) || '1' || repeat('}', 100)";
    run(connection, "CREATE TABLE v (a VARIANT, b VARIANT)");
    run(
        connection,
        "INSERT INTO v SELECT %s::JSON, (%s)::JSON FROM range(11)".formatted(nested(100), objects));
    assertThat(
            query(
                connection,
                "SELECT DISTINCT a::JSON = %s, b::JSON = (%s) FROM v"
                    .formatted(nested(100), objects)))
        .containsExactly("true|true");
    assertThat(
            query(
                connection,
                "SELECT (i % 1)::VARIANT, json_structure(to_json([i % 1])), count(*)"
                    + " FROM range(3) r(i) GROUP BY (i % 1)::VARIANT, 2"))
        .containsExactly("0|[\"UBIGINT\"]|3");
  }

  @Test
  void anInternalErrorOfTheEngineLeavesTheDatabaseUsable() throws SQLException {
    // DuckDB cannot read back a variant that it has shredded this deep.
    String file = "'" + directory.resolve("deep.parquet") + "'";
    createUnchecked("deep", 130);
    run(connection, "COPY deep TO " + file);
    assertFails("XX000", () -> run(connection, "SELECT variant_typeof(v) FROM " + file));
    assertThat(ids()).isEmpty();
  }

  @Test
  void deeperValuesAreRefused() throws SQLException {
    run(connection, "CREATE TABLE v (a VARIANT)");
    run(connection, "CREATE TABLE docs AS SELECT %s::JSON AS j".formatted(nested(1_000_000)));
    createUnchecked("scratch", 101);
    for (String sql :
        List.of(
            "SELECT %s::JSON::VARIANT".formatted(nested(3000)),
            "SELECT TRY_CAST(j AS VARIANT) IS NULL FROM docs",
            "SELECT CAST({a: [j]} AS STRUCT(a VARIANT[])) FROM docs",
            "INSERT INTO v FROM docs",
            "INSERT INTO v VALUES (%s::JSON)".formatted(nested(3000)),
            "INSERT INTO scratch FROM docs",
            "FROM scratch",
            "SELECT json_structure(j) FROM docs",
            "SELECT j.json_contains('1') FROM docs",
            "SELECT count(*) FROM docs, json_tree(j)")) {
      assertThat(assertFails("54000", () -> run(connection, sql)).getMessage())
          .contains("nested too deeply");
    }
    assertThat(query(connection, "SELECT json_valid(j) FROM docs")).containsExactly("true");
  }

  /** A list that is written out needs no check, so it stands in for a file that DuckDB wrote. */
  private void createUnchecked(String table, int depth) throws SQLException {
    run(
        connection,
        "CREATE TEMP TABLE %1$s (v VARIANT DEFAULT %2$s); INSERT INTO %1$s DEFAULT VALUES"
            .formatted(table, "[".repeat(depth) + "1" + "]".repeat(depth)));
  }

  private static String nested(int depth) {
    return "(repeat('[', %1$s) || repeat(']', %1$s))".formatted(depth);
  }

  private static String ctes(int count) {
    return "WITH c0 AS (SELECT id AS n FROM t)"
        + chain(count - 1, i -> ", c%s AS (SELECT n + 1 AS n FROM c%s)".formatted(i, i - 1))
        + " FROM c"
        + (count - 1);
  }

  private static String chain(int count, IntFunction<String> link) {
    return IntStream.rangeClosed(1, count).mapToObj(link).collect(joining());
  }

  private List<String> onSmallStack(String sql) throws Exception {
    FutureTask<List<String>> rows = new FutureTask<>(() -> query(connection, sql));
    new Thread(null, rows, "small-stack", SMALL_STACK).start();
    return rows.get();
  }
}
