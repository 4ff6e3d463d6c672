package dev.pintail.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A statement means the same after it has been rewritten, and fails in the user's terms. */
class RewrittenMeaningTest {
  private static final String DEEP = "(repeat('[', 101) || repeat(']', 101))::JSON";

  @Test
  void aComprehensionsVariableHidesAColumn() throws SQLException {
    try (Twins twins = new Twins()) {
      List.of(
              "CREATE TABLE t AS SELECT 100 AS id, false AS b, [4, 5, 6] AS ids, [true, false] bs",
              "SELECT [id FOR id IN ids IF id > 4], [b FOR b IN bs IF b] FROM t",
              "SELECT [[id FOR id IN ids IF id > n] FOR n IN ids IF n > 4] FROM t GROUP BY ALL",
              "SELECT [id FOR id IN [[1, 2]::INT[2], NULL] IF true] FROM t",
              "SELECT [id FOR n IN ids IF n > 5] FROM t",
              "CREATE VIEW v AS SELECT [id FOR id IN ids IF id > 4] AS large FROM t",
              "FROM v",
              "CREATE MACRO large() AS TABLE SELECT [id FOR id IN ids IF id > 4] FROM t",
              "FROM large()",
              "UPDATE t SET ids = [id FOR id IN ids IF id <> 5]",
              "FROM t")
          .forEach(twins::same);
    }
  }

  @Test
  void valuesTakeTheirColumnsTypesBeforeTheyAreSortedOrCut() throws SQLException {
    try (Twins twins = new Twins()) {
      List.of(
              "CREATE TABLE t (id INT, s VARCHAR DEFAULT 'none')",
              "INSERT INTO t VALUES (1, 1), ('2', 'x'), (3, true) LIMIT 2",
              "INSERT INTO t VALUES (4, 1.5), (5, 2.25) OFFSET 0",
              "INSERT INTO t (s, id) VALUES (9, 6), (10, 7) ORDER BY 1 LIMIT 1",
              "INSERT INTO t (VALUES (8, DEFAULT), (9, 'y')) ORDER BY id FETCH FIRST 1 ROW ONLY",
              "FROM t")
          .forEach(twins::same);
    }
  }

  @Test
  void aTableOutsideTheLakeTakesNoVariantThatIsTooDeep() throws SQLException {
    try (Twins twins = new Twins()) {
      twins.same("CREATE TEMP TABLE v (j JSON, v VARIANT DEFAULT 7, n INT)");
      twins.same("CREATE TEMP TABLE source (j JSON)");
      twins.same("INSERT INTO source VALUES ('{\"a\":[1]}')");
      List<String> changes =
          List.of(
              "INSERT INTO v SELECT j, j, '1' FROM source",
              "WITH s AS (FROM source) INSERT INTO v (n, v) SELECT 2, j FROM s",
              "INSERT INTO v BY NAME SELECT 3 AS n, j AS \"V\" FROM source",
              "INSERT INTO v VALUES (NULL, (FROM source), 4), ('1', DEFAULT, 5), ('2', 'x', 6)",
              "UPDATE v SET v = s.j, j = s.j FROM source s WHERE n = 1",
              "UPDATE v SET (n, v) = (7, s.j) FROM source s WHERE n = 1 OR n = 7",
              "MERGE INTO v USING source s ON n = 2 WHEN MATCHED THEN UPDATE SET v = s.j",
              "MERGE INTO v USING source s ON false WHEN NOT MATCHED THEN INSERT (v) VALUES (s.j)",
              "MERGE INTO v USING (SELECT j, j AS w, 9 AS n FROM source) s ON false WHEN NOT"
                  + " MATCHED THEN INSERT",
              "MERGE INTO v USING (SELECT j AS v FROM source) s ON n = 2 WHEN MATCHED THEN UPDATE"
                  + " BY NAME");
      changes.forEach(twins::same);
      twins.same("UPDATE v SET n = 1 WHERE n = 7");
      twins.same("UPDATE source SET j = " + DEEP);
      for (String change : changes) {
        assertThat(twins.onLake(change).error()).as(change).contains("at most 100 levels");
      }
      assertThat(twins.onLake("ALTER TABLE source ALTER j TYPE VARIANT").error())
          .contains("at most 100 levels");
      for (String definition :
          List.of(
              "CREATE TEMP TABLE d (v VARIANT DEFAULT %s)",
              "ALTER TABLE v ADD COLUMN w VARIANT DEFAULT %s",
              "ALTER TABLE v ALTER v SET DEFAULT %s")) {
        assertThat(twins.onLake(definition.formatted("CAST(" + DEEP + " AS JSON)")).error())
            .as(definition)
            .contains("at most 100 levels");
      }
      twins.same("CREATE TEMP TABLE d (j JSON DEFAULT '{}'::JSON, s VARCHAR DEFAULT 'json')");
      twins.same("INSERT INTO v SELECT j, 1, 8 FROM source");
      twins.same("SELECT j::VARCHAR, v::VARCHAR, n FROM v");
      twins.same("UPDATE source SET j = '[1]'");
      twins.same("ALTER TABLE source ALTER j TYPE VARIANT");
      twins.same("SELECT typeof(j), j::VARCHAR FROM source");
    }
  }

  @Test
  void aNewTableDoesNotLoseACollationInSilence() throws SQLException {
    try (Twins twins = new Twins()) {
      assertThat(twins.onLake("CREATE TABLE t AS SELECT 'Oak' COLLATE nocase AS w").error())
          .contains("\"w\" has a collation");
      twins.same("CREATE TEMP TABLE words AS SELECT 1 AS n, 'Oak' COLLATE nocase AS \"a word\"");
      assertThat(twins.onLake("CREATE TABLE t AS FROM words").error())
          .contains("\"a word\" has a collation");
      twins.same(
          "CREATE TABLE t AS SELECT \"a word\" COLLATE C AS w FROM words"
              + " WHERE 'a' COLLATE nocase = 'A'");
      twins.same("SELECT w, w = 'OAK' AS same FROM t");
      twins.same("CREATE TABLE memory.main.trees (name VARCHAR COLLATE noaccent)");
      assertThat(twins.onLake("COPY FROM DATABASE memory TO lake").error())
          .contains("\"name\" has a collation");
      twins.same("SET default_collation = 'nocase'");
      twins.same("CREATE TABLE u AS SELECT DISTINCT w, max(w) AS m FROM t GROUP BY w ORDER BY w");
    }
  }

  @Test
  void errorsSuggestTheLakesNames() throws SQLException {
    try (Twins twins = new Twins()) {
      twins.same("CREATE TABLE big (n INT)");
      twins.same("CREATE TABLE c (n INT)");
      assertThat(twins.onLake("FROM bigg b").error()).contains("Did you mean \"big\"?");
      assertThat(twins.onLake("FROM main.bigg AS b").error())
          .contains("name main.bigg does not", "Did you mean \"big\"?");
      assertThat(twins.onLake("SELECT big.m FROM big").error()).contains("Table \"big\" does not");
      assertThat(twins.onLake("FROM lake.snapshot()").error()).contains("snapshots\"?");
      assertThat(twins.onLake("FROM ducklake_snapshot('lake')").error())
          .contains("\"ducklake_snapshots\"?");
    }
  }
}
