package dev.pintail.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pintail.model.Names;
import dev.pintail.model.value.DuckSql;
import dev.pintail.testkit.TestCatalog;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a user defines applies to the user's own expressions, and to no SQL of ours. */
class UserObjectsTest {
  private static final String OTHERS =
      "+ - * / = || ~~ count count_star sum min max hash year month day lower concat concat_ws"
          + " coalesce error list list_value struct_pack map list_transform getvariable starts_with"
          + " contains row_number typeof epoch_us isnan strlen bool_and bool_or unnest";
  private static final String TABLES =
      "read_parquet parquet_metadata parquet_schema range query duckdb_tables duckdb_views"
          + " duckdb_databases";

  @TempDir Path directory;
  private final ScratchLake lake = new ScratchLake(TestCatalog.SQLITE);

  @AfterEach
  void close() {
    lake.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"TEMP MACRO ", "MACRO memory.", "MACRO lake.", "MACRO file."})
  void macrosNamedLikeBuiltInsChangeNothingThatIsStored(String kind) {
    lake.run(
        "ATTACH %s AS file".formatted(DuckSql.literal(directory.resolve("file.duckdb").toString())),
        "CREATE TABLE lake.t (id INT, d DATE)",
        "ALTER TABLE lake.t SET PARTITIONED BY (year(d))",
        "ALTER TABLE lake.t SET SORTED BY (abs(id))",
        "CREATE TABLE memory.source AS SELECT i::INT AS id, DATE '2020-09-01' + i::INT AS d FROM"
            + " range(30) r(i)",
        "SET search_path = 'file.main,memory.main,lake.main'");
    for (String name : OTHERS.split(" ", -1)) {
      lake.run("CREATE " + kind + Names.quote(name) + "() AS 7, (a) AS 7, (a, b) AS 7");
    }
    for (String name : TABLES.split(" ", -1)) {
      lake.run("CREATE " + kind + name + "() AS TABLE (SELECT 7), (a) AS TABLE (SELECT 7)");
    }

    lake.run(
        "INSERT INTO t FROM source WHERE id < 15",
        "INSERT INTO t FROM source WHERE id >= 15",
        "DELETE FROM t WHERE id BETWEEN 3 AND 26",
        "UPDATE t SET id = id + 100 WHERE id = 0",
        "MERGE INTO t USING source s ON t.id = s.id WHEN NOT MATCHED AND s.id = 3 THEN INSERT",
        "CHECKPOINT lake",
        "CREATE TABLE copied AS FROM t");

    assertThat(column("SELECT id FROM copied ORDER BY id"))
        .containsExactly("1", "2", "3", "7", "27", "28", "29");
    assertThat(
            column(
                "SELECT DISTINCT partition_value FROM"
                    + " __ducklake_metadata_lake.ducklake_file_partition_value"))
        .containsExactly("2020");
    assertThat(column("SHOW TABLES")).containsExactly("copied", "source", "t");
    assertThat(
            column("SELECT table_name FROM information_schema.tables WHERE table_catalog = 'lake'"))
        .containsExactly("t");
    assertThat(column("SELECT DISTINCT year(d) FROM t")).containsExactly("7");
    assertThat(column("SELECT current_database()")).containsExactly("file");
  }

  @Test
  void macrosOfADuckDbFileApplyOnlyToTheUsersExpressions() throws SQLException {
    Path file = directory.resolve("old.duckdb");
    try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:" + file);
        Statement statement = duckDb.createStatement()) {
      statement.execute(
          "CREATE MACRO year(d) AS 1999; ATTACH ':memory:' AS lake; CREATE TABLE lake.t (d DATE);"
              + " CREATE VIEW days AS FROM lake.t; CREATE MACRO latest() AS (SELECT max(d) FROM"
              + " lake.t)");
    }
    lake.run(
        "CREATE TABLE lake.t (d DATE)",
        "ALTER TABLE lake.t SET PARTITIONED BY (year(d))",
        "ATTACH %s AS old".formatted(DuckSql.literal(file.toString())),
        "USE old",
        "INSERT INTO lake.t SELECT DATE '2020-09-01' FROM range(20)");
    assertThat(
            column(
                "SELECT partition_value FROM"
                    + " __ducklake_metadata_lake.ducklake_file_partition_value"))
        .containsExactly("2020");
    assertThat(lake.rows("SELECT DISTINCT year(d), latest() FROM days"))
        .containsExactly(List.of("1999", "2020-09-01"));
  }

  @Test
  void aMacroThatDuckDbCreatedByItselfIsKeptApartToo() {
    lake.run(
        "CREATE TABLE lake.t (d DATE)",
        "ALTER TABLE lake.t SET PARTITIONED BY (year(d))",
        "EXPLAIN ANALYZE CREATE TEMP MACRO year(d) AS 1999",
        "INSERT INTO lake.t SELECT DATE '2020-09-01' FROM range(20)");
    assertThat(
            column(
                "SELECT partition_value FROM"
                    + " __ducklake_metadata_lake.ducklake_file_partition_value"))
        .containsExactly("2020");
    assertThat(column("SELECT DISTINCT year(d) FROM lake.t")).containsExactly("1999");
  }

  @Test
  void aSortKeyIgnoresTheSessionsMacros() {
    lake.run(
        "CREATE TABLE lake.t (id INT)",
        "ALTER TABLE lake.t SET SORTED BY (abs(id))",
        "CREATE TEMP MACRO abs(x) AS -x",
        "INSERT INTO lake.t FROM range(20)");
    assertThat(column("FROM lake.t LIMIT 2")).containsExactly("0", "1");
  }

  @Test
  void aCollationMergesNoNames() {
    lake.run(
        "CREATE TABLE lake.cafe (a INT)",
        "CREATE TABLE lake.café (b INT)",
        "CREATE TEMP VIEW the AS FROM lake.cafe",
        "CREATE TEMP VIEW thé AS FROM lake.café",
        "SET default_collation = 'noaccent'");
    assertThat(
            column("SELECT column_names FROM (SHOW ALL TABLES) WHERE database IN ('lake', 'temp')"))
        .containsExactly("[a]", "[b]", "[a]", "[b]");
    assertThat(column("DESCRIBE FROM the, thé")).containsExactly("a", "b");
  }

  @Test
  void aTypeCannotTakeTheNameOfJson() {
    assertThatThrownBy(() -> lake.run("CREATE TEMP TYPE json AS INTEGER"))
        .hasMessageContaining("already exists");
  }

  @Test
  void storedSqlKeepsTheMeaningThatItWasCreatedWith() {
    lake.run(
        "USE lake",
        "CREATE TABLE t AS SELECT 7 AS n",
        "CREATE VIEW halves AS SELECT n / 2 FROM t",
        "CREATE MACRO half(x) AS x / 2",
        "SET integer_division = true",
        "CREATE VIEW wholes AS SELECT n / 2 AS whole FROM t");
    String query = "SELECT n / 2, \"(n / 2)\", half(n), whole FROM t, halves, wholes";
    assertThat(lake.rows(query)).containsExactly(List.of("3", "3.5", "3.5", "3"));
    lake.run("RESET integer_division");
    assertThat(lake.rows(query)).containsExactly(List.of("3.5", "3.5", "3.5", "3"));
  }

  @Test
  void viewsAndMacrosFindTheirLakeUnderAnotherName() {
    lake.run(
        "CREATE TABLE lake.t AS SELECT 1 AS n, {'x': 5, 'text': 'a'} AS lake",
        "CREATE VIEW lake.v AS SELECT lake.x, upper(lake.text) AS loud, lake.t.n FROM \"LAKE\".t",
        "CREATE MACRO lake.most() AS (SELECT max(lake.x) FROM lake.main.t)",
        "CREATE MACRO lake.listed(more := [2], none := NULL) AS TABLE SELECT lake.most() + more[1],"
            + " none FROM lake.v",
        "DETACH lake",
        "ATTACH %s AS other".formatted(DuckSql.literal("ducklake:" + lake.location)),
        "ATTACH ':memory:' AS lake",
        "CREATE TABLE lake.t AS SELECT 99 AS n, {'x': 99, 'text': 'z'} AS lake");
    assertThat(lake.rows("FROM other.v, other.listed()"))
        .containsExactly(Arrays.asList("5", "A", "1", "7", null));
  }

  @Test
  void aMacrosParametersCanChooseAVersion() {
    lake.run(
        "CREATE TABLE lake.t AS SELECT 1 AS n",
        "INSERT INTO lake.t VALUES (2)",
        "CREATE MACRO lake.as_of(v) AS TABLE FROM t AT (VERSION => v)",
        "CREATE TEMP MACRO added(v) AS TABLE SELECT n FROM lake.table_insertions('t', v, v)");
    assertThat(lake.rows("FROM lake.as_of(1), added(1 + 1)")).containsExactly(List.of("1", "2"));
  }

  @Test
  void aPivotRunsALakesFunctionOnce() {
    lake.run("CREATE TABLE lake.t (n INT)", "INSERT INTO lake.t VALUES (1), (2)");
    assertThat(lake.rows("PIVOT lake.flush_inlined_data() ON table_name USING sum(rows_flushed)"))
        .containsExactly(List.of("main", "2"));
  }

  private List<String> column(String query) {
    return lake.rows(query).stream().map(row -> row.get(0)).toList();
  }
}
