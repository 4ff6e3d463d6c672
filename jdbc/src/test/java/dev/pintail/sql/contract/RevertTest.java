package dev.pintail.sql.contract;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RevertTest extends OnOneCatalog {
  @ParameterizedTest
  @ValueSource(ints = {0, 100})
  void laterChangesStayThroughSchemaChangesAndCompaction(int inliningLimit) {
    run("CALL set_option('data_inlining_row_limit', %d)".formatted(inliningLimit));
    run(
        """
        CREATE TABLE t AS SELECT range::INT AS k, 0 AS v, 'x' AS gone FROM range(6); CREATE TABLE u (k INT);
        BEGIN; DELETE FROM t WHERE k = 0; UPDATE t SET v = 1 WHERE k = 1; INSERT INTO t VALUES (6, 0, 'x'), (7, 0, 'x');
          INSERT INTO u VALUES (1), (1); COMMIT;
        UPDATE t SET v = 2 WHERE k = 2; DELETE FROM t WHERE k IN (3, 7); INSERT INTO u VALUES (1);
        ALTER TABLE t RENAME TO s; ALTER TABLE s DROP gone; ALTER TABLE s ADD w INT DEFAULT 9; ALTER TABLE s ALTER k TYPE BIGINT;
        CALL flush_inlined_data(); CALL rewrite_data_files(delete_threshold => 0); CALL merge_adjacent_files()
        """);
    long before = snapshot();
    expect("CALL revert(3, dry_run => true)", "main|s|1|1|1", "main|u|0|0|2");
    assertThat(snapshot()).isEqualTo(before);
    expect("CALL revert(3, author => 'ana')", "main|s|1|1|1", "main|u|0|0|2");
    expect(
        "SELECT snapshot_id, author, commit_message FROM log(max_count => 1)",
        (before + 1) + "|ana|Revert snapshot 3");
    expect("CALL revert(3)", "main|s|0|0|0", "main|u|0|0|0");

    run("CALL expire_snapshots(older_than => now()); CALL cleanup_old_files(cleanup_all => true)");
    expect("SELECT rowid, * FROM s", "0|0|0|9", "1|1|0|9", "2|2|2|9", "4|4|0|9", "5|5|0|9");
    expect("FROM u", "1");
  }

  @Test
  void clashesAreNamedAndNoTableChanges() {
    run(
        """
        CREATE TABLE a (k INT); CREATE TABLE t AS SELECT range AS k, 0 AS v FROM range(30);
        BEGIN; INSERT INTO a VALUES (1); UPDATE t SET v = 1; COMMIT;
        DELETE FROM t WHERE k = 2; UPDATE t SET v = 2 WHERE k BETWEEN 5 AND 16; BEGIN
        """);
    refused(
        "CALL revert(3)",
        "2BP01",
        "13 of its rows in \"main.t\"",
        "rowid 2 (k = 2, v = 1) has since been deleted",
        "rowid 5 (k = 5, v = 1) has since been updated",
        "and 3 more");
    expect("FROM a", "1");
    run("COMMIT; CALL revert(5); CALL revert(4); CALL revert(3)");
    expect("SELECT count(*), sum(v), (SELECT count(*) FROM a) FROM t", "30|0|0");
  }

  @Test
  void aRowThatBreaksALaterConstraintIsRefused() {
    run(
        "CREATE TABLE t AS FROM (VALUES (1), (NULL)) v(k); DELETE FROM t WHERE k IS NULL; ALTER"
            + " TABLE t ALTER k SET NOT NULL");
    refused("CALL revert(2)", "23000", "NOT NULL");
  }

  @Test
  void whatHasNoRowsToRevertIsRefused() {
    run(
        """
        CREATE TABLE t AS FROM range(20) r(k); DELETE FROM t WHERE k = 1; CALL flush_inlined_data(); ALTER TABLE t ADD v INT;
        INSERT INTO t VALUES (1, 1); CREATE TABLE u AS SELECT 1 AS k; CREATE OR REPLACE TABLE u AS SELECT 2 AS k
        """);
    for (int snapshot : List.of(0, 3, 4)) {
      refused("CALL revert(%d)".formatted(snapshot), "22023", "changed no rows");
    }
    refused("CALL revert(6)", "42704", "main.u", "dropped");
    refused("CALL revert(7)", "22023", "Restore that table to version 6");
    refused("CALL revert(8)", "72000", "newest is 7");
    run("CALL expire_snapshots(versions => [1])");
    refused("CALL revert(2)", "72000", "snapshot 1", "expired");
  }
}
