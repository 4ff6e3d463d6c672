package dev.pintail.sql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.sql.internal.syntax.Script;
import dev.pintail.testkit.TestCatalog;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** A long statement needs memory in proportion to its text, and means what a short one would. */
@Tag("slow")
class LongStatementTest {
  private static final int MEGABYTES = Integer.getInteger("statements.megabytes", 1);

  @Test
  @Timeout(600)
  void longStatementsRunInASmallHeap() throws Exception {
    Process process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx" + (56 + 10 * MEGABYTES) + "m",
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-Dstatements.megabytes=" + MEGABYTES,
                "-cp",
                System.getProperty("java.class.path"),
                LongStatementTest.class.getName())
            .redirectErrorStream(true)
            .start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);

    assertThat(process.waitFor()).as(output).isZero();
  }

  /** Each statement has about so many megabytes. */
  public static void main(String[] args) {
    int rows = MEGABYTES * 50_000;
    try (ScratchLake lake = new ScratchLake(TestCatalog.SQLITE)) {
      lake.run("USE lake", "CREATE TABLE t (id BIGINT, s TEXT)");
      lake.run(list("INSERT INTO t VALUES ", rows, i -> "(" + (1_000_000 + i) + ",'it''s')", ""));
      assertThat(lake.rows("SELECT count(DISTINCT id), max(s) FROM t").get(0))
          .containsExactly("" + rows, "it's");

      lake.run(list("DELETE FROM t WHERE id IN (", 2 * rows, i -> " " + (1_000_000 + 2 * i), ")"));
      assertThat(lake.rows("SELECT count(*), min(id % 2) FROM t").get(0))
          .containsExactly("" + rows / 2, "1");

      lake.run("INSERT INTO t SELECT 0, '" + "x".repeat(MEGABYTES << 20) + "' FROM t LIMIT 1");
      lake.run("INSERT INTO t VALUES (0, '" + "x".repeat(MEGABYTES << 20) + "')");
      assertThat(lake.rows("SELECT sum(length(s)) FROM t WHERE id = 0").get(0))
          .containsExactly("" + (MEGABYTES << 21));
    }
  }

  @Test
  void listsOfConstantsKeepTheirMeaning() throws SQLException {
    // Just past the length from which constants are gathered into runs.
    IntFunction<String> mixed =
        i ->
            switch (i % 500) {
              case 1 -> "(" + i + ", (SELECT 'n' || count(*) FROM s), DATE '2024-01-01')";
              case 2 -> "(" + i + ", upper('a, b'), NULL)";
              default -> "(-" + i + ", '), (', '2024-02-29'::DATE)";
            };
    try (Twins twins = new Twins()) {
      twins.same("CREATE TABLE s AS SELECT range AS id FROM range(30)");
      twins.same("CREATE TABLE t (id INT, s TEXT, d DATE DEFAULT '2000-01-01')");
      twins.same(list("INSERT INTO t VALUES ", 2_000, mixed, ""));
      twins.same(list("INSERT INTO t (d, id) VALUES ", 4_000, i -> "(DEFAULT, " + i + ")", ","));
      twins.same(
          list(
              "MERGE INTO t USING (VALUES ",
              2_000,
              mixed,
              ") v(id, s, d) ON t.id = v.id + 1 AND t.s IS NULL WHEN MATCHED THEN UPDATE"));
      twins.same(
          list(
              "DELETE FROM t WHERE id IN (",
              11_000,
              i -> i == 10_500 ? "(SELECT max(id) FROM s)" : "" + 3 * (11_000 - i),
              ")"));
      twins.same(
          list(
              "SELECT count(*) FROM t WHERE list_contains([",
              11_000,
              i -> "" + (11_000 - i),
              "], id)"));
      twins.same("FROM t");
    }
  }

  @Test
  void veryLongListsOfLiteralsHaveTheTypesOfShortOnes() {
    IntFunction<String> row =
        i ->
            switch (i) {
              case 9_000 -> "(-3000000000, 1234.5, NULL, DATE '2024-01-01', 1e3, true)";
              case 9_001 -> "(1_000, -0.125, 'it''s', '2024-01-02', 2, false)";
              default -> "(1, 1, 'a', NULL, 0.5, NULL)";
            };
    String distinct = "SELECT DISTINCT typeof(v), v::TEXT FROM (VALUES ";
    try (ScratchLake lake = new ScratchLake(TestCatalog.SQLITE)) {
      assertThat(lake.rows(list(distinct, 9_100, row, ") v ORDER BY ALL")))
          .hasSize(3)
          .isEqualTo(lake.rows(list(distinct, 3, i -> row.apply(8_999 + i), ") v ORDER BY ALL")));
      assertThat(
              lake.rows(
                  list(
                      "SELECT range::TEXT NOT IN (",
                      60_000,
                      i -> i == 55_000 ? "NULL" : "'" + (60_000 - i) + "'",
                      ") FROM range(2) ORDER BY range")))
          .containsExactly(Arrays.asList((String) null), List.of("false"));
      assertThat(lake.rows(list("SELECT DATE '2024-01-01' IN (", 50_100, i -> "'2024-1-1'", ")")))
          .containsExactly(List.of("true"));
      assertThatThrownBy(() -> lake.run(list("SELECT 1 IN (", 260_000, i -> "1 + 1", ")")))
          .hasMessageContaining("1000000");
    }
  }

  @Test
  void tooManyOtherTokensAreRefused() {
    assertThatThrownBy(() -> Script.single("SELECT " + "a, ".repeat(500_000) + "a FROM t"))
        .isInstanceOfSatisfying(
            LakeException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.LIMIT))
        .hasMessageContaining("1000000");
  }

  private static String list(String before, int count, IntFunction<String> item, String after) {
    StringBuilder sql = new StringBuilder(before);
    for (int i = 0; i < count; i++) {
      sql.append(i == 0 ? "" : ", ").append(item.apply(i));
    }
    return sql.append(after).toString();
  }
}
