package dev.pintail.sql.contract;

import org.junit.jupiter.api.Test;

/** DuckDB answers queries from the bounds of whole tables, and anyone can read them. */
class TableBoundsTest extends OnEveryCatalog {
  private static final String BOUNDS =
      "SELECT column_id, min_value, max_value FROM " + metadata("table_column_stats");

  @Test
  void boundsThatWereLostAreNotReplacedByThoseOfTheNextInsert() {
    run("CREATE TABLE t (n INT, s VARCHAR, unused INT); INSERT INTO t VALUES (1, 'z', NULL)");
    run("UPDATE " + metadata("table_column_stats") + " SET min_value = NULL, max_value = NULL");
    run("INSERT INTO t VALUES (5, 'm', 7)");
    expect(BOUNDS, "3|7|7");

    run("CREATE OR REPLACE TABLE t AS SELECT 1 AS n");
    run("DELETE FROM " + metadata("table_column_stats") + " WHERE column_id > 1");
    run("UPDATE " + metadata("table_column_stats") + " SET min_value = NULL, max_value = NULL");
    run("INSERT INTO t FROM range(10, 50)");
    expect(BOUNDS);
  }

  @Test
  void expiryTakesDeletedValuesOutOfTheBounds() {
    run("CREATE TABLE t AS SELECT i AS n, 'v' || i AS s, i AS gone FROM range(10, 90) r(i)");
    run("INSERT INTO t VALUES (95, 'v50', 1); DELETE FROM t WHERE n < 30 OR n = 89");
    run("ALTER TABLE t DROP COLUMN gone");
    run("CALL ducklake_rewrite_data_files('lake', delete_threshold => 0.0)");
    expect(BOUNDS, "1|10|95", "2|v10|v89", "3|1|89");

    run("CALL ducklake_expire_snapshots('lake', older_than => now())");
    expect(BOUNDS, "1|30|95", "2|v30|v88");

    run("INSERT INTO t VALUES (20, 'w')");
    expect(BOUNDS, "1|20|95", "2|v30|w");
  }

  @Test
  void expiryKeepsTheBoundsThatARemainingSnapshotNeeds() {
    run("CREATE TABLE t AS FROM range(20) r(n); INSERT INTO t FROM range(100, 120)");
    run("DELETE FROM t WHERE n < 50; INSERT INTO t FROM range(200, 220)");
    long kept = snapshot();
    run("DELETE FROM t");
    run("CALL ducklake_expire_snapshots('lake', versions => range(%s))".formatted(kept));
    expect(BOUNDS, "1|100|219");

    run("CALL ducklake_expire_snapshots('lake', older_than => now())");
    expect(BOUNDS, "1|null|null");
    run("INSERT INTO t VALUES (7)");
    expect(BOUNDS, "1|7|7");
  }
}
