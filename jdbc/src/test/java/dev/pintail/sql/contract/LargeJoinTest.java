package dev.pintail.sql.contract;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Large tables are read by column name when joined, if their files allow it. */
class LargeJoinTest extends OnOneCatalog {
  private static final String CREATE =
      """
      CREATE TABLE t AS SELECT i AS id, i::INTEGER AS a, 'b' || i AS b, {x: i, y: [i]} AS s
      FROM range(1500) r(i);
      """;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "DELETE FROM t WHERE id % 3 = 0",
        "UPDATE t SET a = -a WHERE id % 3 = 0",
        "ALTER TABLE t ADD COLUMN c INTEGER",
        "ALTER TABLE t ADD COLUMN c INTEGER DEFAULT 7",
        "ALTER TABLE t RENAME COLUMN a TO c",
        "ALTER TABLE t RENAME COLUMN a TO \"A\"",
        "ALTER TABLE t RENAME a TO c; ALTER TABLE t RENAME id TO a; ALTER TABLE t RENAME c TO id",
        "ALTER TABLE t DROP COLUMN a; ALTER TABLE t ADD COLUMN a INTEGER",
        "ALTER TABLE t DROP COLUMN a; ALTER TABLE t ADD COLUMN a VARCHAR DEFAULT 'new'",
        "ALTER TABLE t ALTER a TYPE BIGINT",
        "ALTER TABLE t RENAME COLUMN s.x TO z",
        "ALTER TABLE t DROP COLUMN s.y; ALTER TABLE t ADD COLUMN s.y BIGINT[]",
        "ALTER TABLE t ADD COLUMN file_row_number BIGINT DEFAULT 1; DELETE FROM t WHERE id < 99",
        "ALTER TABLE t ADD COLUMN \"File_Index\" BIGINT DEFAULT 1; DELETE FROM t WHERE id < 99",
        "ALTER TABLE t ADD COLUMN h HUGEINT DEFAULT 5; ALTER TABLE t ADD COLUMN j JSON DEFAULT"
            + " '[]'",
        "ALTER TABLE t SET PARTITIONED BY (a); ALTER TABLE t ADD COLUMN c INTEGER"
      })
  void aJoinSeesWhatAScanSees(String change) {
    run(CREATE + change);
    expectJoinToAgreeWithScan();
    run("INSERT INTO t FROM t WHERE id BETWEEN 100 AND 350");
    expectJoinToAgreeWithScan();
    run("INSERT INTO t FROM t LIMIT 2");
    expectJoinToAgreeWithScan();
  }

  @Test
  void aColumnThatOlderFilesLackIsNullInThem() {
    run(CREATE + "ALTER TABLE t ADD c INTEGER; INSERT INTO t SELECT * REPLACE (1 AS c) FROM t");
    expect("SELECT count(*), count(c) FROM t JOIN range(1500) r(id) USING (id)", "3000|1500");
    expect("SELECT count(*) FROM t JOIN range(1500) r(id) USING (id) WHERE c IS NULL", "1500");
  }

  @Test
  void addedFilesAreFoundByTheirOwnNames() {
    run(
        """
        COPY (SELECT i AS "A", i AS id, {y: [i], x: i} AS s FROM range(1500) r(i)) TO %1$s;
        COPY (SELECT i AS id, 'b' AS b, i AS spare FROM range(1500) r(i)) TO %2$s;
        CREATE TABLE t (id BIGINT, a BIGINT, b VARCHAR, s STRUCT(x BIGINT, y BIGINT[]));
        CALL ducklake_add_data_files('lake', 't', [%1$s, %2$s], allow_missing => true, ignore_extra_columns => true);
        ALTER TABLE t RENAME b TO spare;
        """
            .formatted(file("one.parquet"), file("two.parquet")));
    expectJoinToAgreeWithScan();
  }

  @Test
  void theOptimizerKnowsTheSizeOfFilesThatDiffer() {
    run(CREATE + "INSERT INTO t FROM t LIMIT 20");
    String explain = "EXPLAIN SELECT a FROM t JOIN range(10) r(id) USING (id)";
    assertThat(rows(explain).get(0)).contains("~1,520 rows").doesNotContain("STAND_IN");
    run("ALTER TABLE t ALTER a TYPE BIGINT");
    assertThat(rows(explain).get(0)).contains("STAND_IN");
  }

  @Test
  void anUpsertTellsNewRowsFromMatchedOnes() {
    String upsert =
        """
        MERGE INTO t USING (SELECT i AS id, %s FROM range(1400, 1600) r(i)) AS news USING (id)
        WHEN MATCHED AND news.id %% 2 = 0 THEN UPDATE SET b = 'updated'
        WHEN NOT MATCHED THEN INSERT (id, b) VALUES (news.id, 'new')
        """;
    for (String other : new String[] {"0 AS spare", "0 AS rowid"}) {
      run("DROP TABLE IF EXISTS t;" + CREATE + "INSERT INTO t FROM t WHERE id = 1400");
      assertThat(run(upsert.formatted(other))).isEqualTo(151);
      expect(
          "SELECT b, count(*) FROM t WHERE b[1] <> 'b' GROUP BY b ORDER BY b",
          "new|100",
          "updated|51");
    }
  }

  @Test
  void eachSideOfAnUpsertChoosesItsOwnBranch() {
    run(
        CREATE
            + """
            MERGE INTO t USING range(1498, 1502) news(id) USING (id)
            WHEN NOT MATCHED AND news.id = 1500 THEN INSERT (id, b) VALUES (news.id, 'first')
            WHEN NOT MATCHED THEN INSERT (id, b) VALUES (news.id, 'second')
            WHEN MATCHED AND news.id = 1498 THEN UPDATE SET b = 'updated'
            WHEN NOT MATCHED BY SOURCE THEN DELETE
            """);
    expect(
        "SELECT id, b FROM t ORDER BY id",
        "1498|updated",
        "1499|b1499",
        "1500|first",
        "1501|second");
  }

  private void expectJoinToAgreeWithScan() {
    assertThat(rows("SELECT t.rowid, t.* FROM t JOIN range(9999) r(n) ON n = t.rowid ORDER BY 1"))
        .hasSizeGreaterThanOrEqualTo(1000)
        .isEqualTo(rows("SELECT rowid, * FROM t ORDER BY 1"));
  }
}
