package dev.pintail.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pintail.model.value.DuckSql;
import dev.pintail.testkit.TestCatalog;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A struct stays NULL, or not NULL, when all the fields that it was stored with are gone. */
final class ReplacedFieldsTest {
  private static final String COLUMNS =
      "id INT, top STRUCT(a INT), s STRUCT(x INT, inner_s STRUCT(a STRUCT(deep INT[]))),"
          + " l STRUCT(a INT)[], m MAP(INT, STRUCT(a MAP(INT, DATE)))";
  private static final List<String> STRUCTS = List.of("top", "s.inner_s", "l.element", "m.value");
  private static final String COUNTS =
      "SELECT count(*), count(top), count(s.inner_s), count(l[1]), count(l[2]), count(m[1]),"
          + " count(m[2]) FROM ";

  @ParameterizedTest
  @ValueSource(strings = {"inlined", "written", "added"})
  void throughEveryWayOfReading(String storage, @TempDir Path directory) {
    try (ScratchLake lake = new ScratchLake(TestCatalog.DUCKDB)) {
      lake.inlineUpTo(storage.equals("inlined") ? 10 : 0);
      String rows =
          """
          SELECT i::INT AS id, CASE WHEN i = 0 THEN {a: 1} END AS top,
            {x: 1, inner_s: CASE WHEN i = 1 THEN {a: {deep: [1]}} END} AS s, [NULL, {a: NULL::INT}] AS l,
            MAP {1: NULL, 2: {a: MAP {1: DATE '2030-01-01'}}} AS m
          FROM range(3) r(i)
          """;
      lake.run("USE lake", "CREATE TABLE t (" + COLUMNS + ")");
      if (storage.equals("added")) {
        String file = DuckSql.literal(directory.resolve("f.parquet").toString());
        lake.run(
            "COPY (%s) TO %s".formatted(rows, file),
            "CALL lake.add_data_files('t', %s)".formatted(file));
      } else {
        lake.run("INSERT INTO t " + rows);
      }
      replace(lake, "a", "b");
      lake.run(
          "INSERT INTO t VALUES (3, NULL, {x: 1, inner_s: NULL}, [NULL, {b: 'b'}], MAP {1: NULL, 2:"
              + " {b: 'b'}})");
      replace(lake, "b", "c");

      List<List<String>> counts = List.of(List.of("4", "1", "1", "0", "4", "0", "4"));
      String feed = "table_insertions('t', 0, (SELECT max(snapshot_id) FROM snapshots()))";
      for (String step :
          List.of(
              "SELECT 1",
              "CALL lake.flush_inlined_data()",
              "CALL lake.merge_adjacent_files()",
              "UPDATE t SET id = id + 1")) {
        if (!step.startsWith("UPDATE")) {
          assertThat(lake.rows(COUNTS + feed)).as("changes before %s", step).isEqualTo(counts);
        }
        lake.run(step);
        assertThat(lake.rows(COUNTS + "t")).as(step).isEqualTo(counts);
      }
    }
  }

  @Test
  void anAddedFileMayLackEveryField(@TempDir Path directory) {
    try (ScratchLake lake = new ScratchLake(TestCatalog.SQLITE)) {
      String file = DuckSql.literal(directory.resolve("f.parquet").toString());
      lake.run(
          "COPY (SELECT unnest([{zip: 5}, NULL]) AS s, [{zip: 5}, NULL] AS l) TO " + file,
          "CREATE TABLE lake.t (s STRUCT(code VARCHAR), l STRUCT(code VARCHAR)[])",
          "CALL lake.add_data_files('t', %s, allow_missing => true, ignore_extra_columns => true)"
              .formatted(file));

      assertThat(lake.rows("SELECT (s, l)::VARCHAR FROM lake.t"))
          .containsExactly(
              List.of("({'code': NULL}, [{'code': NULL}, NULL])"),
              List.of("(NULL, [{'code': NULL}, NULL])"));
    }
  }

  private static void replace(ScratchLake lake, String old, String added) {
    for (String struct : STRUCTS) {
      lake.run(
          "ALTER TABLE t ADD COLUMN %s.%s VARCHAR".formatted(struct, added),
          "ALTER TABLE t DROP COLUMN %s.%s".formatted(struct, old));
    }
  }
}
