package dev.pintail.sql.contract;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class LogAndDiffTest extends OnOneCatalog {
  private static final String SUMMARIES =
      "SELECT snapshot_id, array_to_string(list_transform(changes, lambda c: c.summary), '; ') FROM"
          + " log(%s)";

  @Test
  void theLogKeepsItsNamesAndCountsThroughMaintenance() {
    run(
        """
        CREATE TABLE t AS FROM range(40) r(k); INSERT INTO t VALUES (40), (41);
        BEGIN; UPDATE t SET k = -k WHERE k < 12; DELETE FROM t WHERE k IN (20, 40); INSERT INTO t VALUES (42); COMMIT;
        ALTER TABLE t ADD v INT; ALTER TABLE t RENAME TO u; CREATE VIEW w AS SELECT 1; DROP VIEW w
        """);
    for (String step :
        List.of(
            "SELECT 1",
            "CALL flush_inlined_data(); CALL rewrite_data_files(delete_threshold => 0); CALL"
                + " merge_adjacent_files()",
            "DROP TABLE u")) {
      run(step);
      assertThat(rows(SUMMARIES.formatted("until => 7")))
          .containsExactly(
              "7|dropped view main.w",
              "6|created view main.w",
              "5|renamed table main.u from t",
              "4|altered table main.t: added column v INTEGER",
              "3|changed table main.t: 1 row inserted, 12 rows updated, 2 rows deleted",
              "2|changed table main.t: 2 rows inserted",
              "1|created table main.t; changed table main.t: 40 rows inserted",
              "0|created schema main");
    }
    expect(
        SUMMARIES.formatted("'t', after => 7, until => 9"),
        "8|flushed table main.u",
        "9|rewrote table main.u");
    expect("SELECT snapshot_id FROM log('u', until => 7, max_count => 2)", "5", "4");
    expect("FROM log(after => now())");
    refused("FROM log('nothing')", "42704", "nothing");
  }

  @Test
  void aCountThatExpiryHasTakenIsNull() {
    run(
        "CREATE TABLE t AS FROM range(40) r(k); DELETE FROM t; CALL expire_snapshots(versions =>"
            + " [0, 1])");
    expect(
        "SELECT snapshot_id, changes[1].action, changes[1].rows_deleted FROM log()",
        "2|changed|null");
  }

  @Test
  void aDiffIsNetAndCountsDuplicates() {
    run(
        """
        CREATE TABLE t AS FROM (VALUES (1, 'nan'::DOUBLE), (2, NULL), (2, NULL), (3, 0), (4, 0)) v(k, d);
        UPDATE t SET d = d; DELETE FROM t WHERE rowid IN (2, 4); INSERT INTO t VALUES (4, 0), (5, 0), (6, 0);
        UPDATE t SET d = NULL WHERE k = 3; DELETE FROM t WHERE k = 6; ALTER TABLE t ADD v INT DEFAULT 7; ALTER TABLE t RENAME TO u
        """);
    for (String step :
        List.of(
            "SELECT 1",
            "CALL flush_inlined_data(); CALL rewrite_data_files(delete_threshold => 0)")) {
      run(step);
      assertThat(rows("FROM diff('u', 1)"))
          .containsExactly(
              "2|delete|2|null|7",
              "3|update_preimage|3|0.0|7",
              "3|update_postimage|3|null|7",
              "6|insert|5|0.0|7");
      expect(
          "SELECT change_type, k FROM diff('t', 6, 1)",
          "insert|2",
          "update_preimage|3",
          "update_postimage|3",
          "delete|5");
      expect("FROM diff('t', 1, 2)");
      expect("FROM diff('u', 8, now())");
    }
  }

  @Test
  void aReplacedTableIsComparedByValue() {
    run(
        """
        CREATE TABLE t AS FROM (VALUES (1, 'a', NULL), (2, 'b', NULL), (3, 'c', 1)) v(k, s, old);
        CREATE OR REPLACE TABLE t AS FROM (VALUES ('c', '3'), ('B', '2'), ('a', '1')) v(s, k); DROP TABLE t;
        SET default_collation = 'nocase'
        """);
    try {
      expect(
          "SELECT * EXCLUDE (rowid) FROM diff('t', 1, 2)",
          "delete|b|2|null",
          "insert|B|2|null",
          "delete|c|3|1",
          "insert|c|3|null");
    } finally {
      run("RESET default_collation");
    }
    expect("SELECT change_type, count(*) FROM diff('t', 0, 1) GROUP BY ALL", "insert|3");
    expect("SELECT change_type, count(*) FROM diff('t', 2, 3) GROUP BY ALL", "delete|3");
    refused("FROM diff('t', 0, 3)", "42704", "neither");
  }

  @Test
  void changesFollowACursorAndNeverShowMaintenance() {
    run(
        "CREATE TABLE t AS FROM range(20) r(k); INSERT INTO t FROM range(20, 40); INSERT INTO t"
            + " VALUES (40); DELETE FROM t WHERE k = 0");
    expect("SELECT count(*) FROM changes('t')", "42");
    expect("FROM changes('t', after => 4)");
    run(
        "CALL flush_inlined_data(); CALL rewrite_data_files(delete_threshold => 0); CALL"
            + " merge_adjacent_files()");
    expect("FROM changes('t', after => 4)");
    expect("FROM changes('t', after => 2)", "3|40|insert|40", "4|0|delete|0");
    refused("FROM changes('t', after => 99)", "72000", "newest is 7");
    run("CALL expire_snapshots(versions => [0, 1, 2])");
    expect("SELECT count(*) FROM changes('t', after => 2)", "2");
    refused("FROM changes('t', after => 1)", "72000", "gap");
    expect("SELECT snapshot_id, count(*) FROM changes('t') GROUP BY ALL", "3|41", "4|1");
  }

  @Test
  void changesDoNotPassOverAReplacedTable() {
    run(
        "CREATE TABLE t AS SELECT 1 AS k; INSERT INTO t VALUES (2); CREATE OR REPLACE TABLE t AS"
            + " SELECT 3 AS k");
    refused("FROM changes('t', after => 1)", "42704", "replaced in snapshot 3");
    run("CALL expire_snapshots(versions => [0, 1, 2])");
    refused("FROM changes('t', after => 2)", "72000", "gap");
    expect("SELECT k FROM changes('t')", "3");
  }
}
