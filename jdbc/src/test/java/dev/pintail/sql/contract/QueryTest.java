package dev.pintail.sql.contract;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Queries mean the same over lake tables as over DuckDB's own, which are the judge. */
class QueryTest extends OnOneCatalog {
  private static final String TABLES =
      """
      CREATE TABLE boats AS FROM (VALUES (1, 'ketch', 10), (2, 'ketch', 20), (3, 'yawl', 30)) v(id, rig, tons);
      CREATE SCHEMA yard;
      CREATE TABLE yard.boats AS SELECT range::INT AS id, 'hull' AS state FROM range(15);
      INSERT INTO yard.boats SELECT range, 'keel' FROM range(15, 28);
      """;

  private Client judge;

  @BeforeEach
  void defineInBoth() {
    judge = connect();
    judge.run("ATTACH ':memory:' AS plain; USE plain;" + TABLES);
    run(TABLES);
  }

  @Test
  void namesResolveAlike() {
    agree(
        "WITH boats AS (SELECT id + 1 AS id FROM boats) FROM boats",
        "WITH boats AS (SELECT 9 AS id) SELECT id FROM main.boats",
        "WITH RECURSIVE r(id) AS (SELECT id FROM boats UNION ALL SELECT id + 10 FROM r WHERE id <"
            + " 10) FROM r",
        "SELECT yard.boats.state, main.boats.rig FROM yard.boats JOIN main.boats USING (id)",
        "SELECT boats.*, boats.id, EXISTS (FROM yard.boats WHERE yard.boats.id = main.boats.id * 10"
            + " AND boats.state = 'hull') FROM boats",
        "SELECT (SELECT max(tons) FROM boats i WHERE i.rig = o.rig) FROM boats o",
        "FROM boats, LATERAL (SELECT count(*) FROM yard.boats y WHERE y.id < boats.id)",
        "FROM \"BOATS\" b(x, y)",
        "FROM query_table('yard.boats')",
        "FROM query_table(['boats', 'boats'])",
        "FROM histogram_values(boats, id)");
  }

  @Test
  void virtualColumnsStayOutOfStarsAndRows() {
    agree(
        "SELECT rowid, * FROM boats",
        "SELECT * REPLACE (rowid AS id) FROM boats",
        "SELECT rowid, COLUMNS('i') FROM boats",
        "SELECT boats, rowid FROM boats",
        "SELECT * FROM boats SEMI JOIN yard.boats y ON boats.rowid = y.rowid",
        "SELECT * FROM boats JOIN yard.boats y USING (id) WHERE y.rowid = 1",
        "SELECT list_transform([1], lambda boats: boats + rowid), * FROM boats");
  }

  @Test
  void wholeDialectWorksAndNamesItsColumnsAlike() {
    agree(
        "SELECT id + 1, upper(rig), 1.50, {'a': id}, [x * id FOR x IN [1, 2]] FROM boats",
        "SELECT id, sum(tons) OVER w FROM boats WINDOW w AS (PARTITION BY rig ORDER BY id) QUALIFY"
            + " row_number() OVER w = 1",
        "SELECT rig, sum(tons) FILTER (id > 1), grouping(rig) FROM boats GROUP BY ROLLUP (rig)",
        "SELECT DISTINCT ON (rig) rig, id FROM boats ORDER BY rig, id DESC",
        "FROM boats b ASOF JOIN yard.boats y ON b.tons >= y.id",
        "FROM boats b FULL JOIN yard.boats y ON b.id = y.id AND y.id > 20 WHERE y.state IS DISTINCT"
            + " FROM 'hull'",
        "FROM boats UNION ALL BY NAME FROM yard.boats WHERE id = 20",
        "PIVOT boats ON rig USING sum(tons)",
        "UNPIVOT boats ON id, tons",
        "SELECT column_name, min, max FROM (SUMMARIZE boats)");
  }

  @Test
  void changesAgree() {
    inBoth(
        "UPDATE main.boats SET tons = yard.boats.id FROM yard.boats WHERE main.boats.id + 1 ="
            + " yard.boats.id");
    inBoth("UPDATE boats SET rig = boats::VARCHAR WHERE id = 3");
    inBoth(
        "DELETE FROM boats WHERE EXISTS (FROM yard.boats WHERE yard.boats.id = main.boats.id *"
            + " 20)");
    inBoth(
        "CREATE TABLE wide AS PIVOT boats ON id USING sum(tons); INSERT INTO wide PIVOT boats ON id"
            + " USING max(tons)");
    agree("FROM boats", "FROM wide");
  }

  @Test
  void keywordsServeAsNames() {
    inBoth(
        """
        CREATE TABLE conflict (type INT, data INT, source INT, error INT, first INT, "end" INT, row INT);
        INSERT INTO conflict (type, data) WITH data AS (SELECT 1, 2) FROM data;
        INSERT INTO conflict (type) SELECT b.id FROM boats b JOIN conflict ON conflict.data = b.id;
        UPDATE conflict SET error = CASE WHEN conflict.end IS NULL THEN data END, first = (type IS DISTINCT FROM 1)::INT WHERE source IS NULL;
        ALTER TABLE conflict DROP type; ALTER TABLE conflict RENAME data TO type; ALTER TABLE conflict ALTER type TYPE BIGINT
        """);
    agree("FROM conflict");
  }

  @Test
  void searchPathAndTemporaryTablesComeFirst() {
    inBoth("USE yard");
    agree("SELECT count(*), current_schema() FROM boats");
    expect("SELECT current_setting('search_path')", "lake.yard");
    inBoth(
        "SET search_path = 'main,yard'; CREATE TEMP TABLE boats AS SELECT 99 AS id; INSERT INTO"
            + " boats VALUES (98)");
    agree("FROM boats");
    expect("SELECT count(*) FROM lake.main.boats", "3");
    inBoth("DROP TABLE boats");
    agree("FROM boats");
  }

  @Test
  void objectsOutsideTheLakeSeeItsCurrentRows() {
    inBoth(
        """
        CREATE TEMP VIEW heavy AS FROM boats WHERE tons > 15;
        CREATE TEMP MACRO rigged(r) AS TABLE FROM heavy WHERE rig = r AND rig <> 'it''s';
        CREATE TEMP MACRO weight(r, extra := 1) AS (SELECT sum(tons) + extra FROM rigged(r));
        CREATE TEMP MACRO size(name) AS TABLE SELECT count(*) FROM query_table(name);
        PREPARE lighter AS FROM boats WHERE tons < $most;
        INSERT INTO boats VALUES (4, 'yawl', 16);
        SET VARIABLE newest = (SELECT max(id) FROM boats)
        """);
    agree(
        "FROM heavy",
        "FROM rigged('yawl')",
        "SELECT weight('yawl'), getvariable('newest')",
        "FROM size(boats)",
        "EXECUTE lighter(most := 17)");
    inBoth("DROP MACRO weight; CREATE TEMP MACRO weight(r) AS 0");
    agree("SELECT weight('yawl')");
  }

  private void inBoth(String script) {
    judge.run(script);
    run(script);
  }

  private void agree(String... queries) {
    for (String query : queries) {
      assertThat(rows(query))
          .as(query)
          .isNotEmpty()
          .containsExactlyInAnyOrderElementsOf(judge.rows(query));
      assertThat(client.labels(query)).as(query).isEqualTo(judge.labels(query));
    }
  }
}
