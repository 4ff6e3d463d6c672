package dev.pintail.sql.contract;

import java.util.List;
import org.junit.jupiter.api.Test;

class ConflictTest extends OnEveryCatalog {
  private static final String INSERT = "INSERT INTO %s VALUES (100)";
  private static final String READ_AND_INSERT = "INSERT INTO %1$s SELECT count(*) FROM %1$s";
  private static final String DELETE = "DELETE FROM %s WHERE n < 15";
  private static final String DELETE_FEW = "DELETE FROM %s WHERE n = 1";
  private static final String UPDATE = "UPDATE %s SET n = -n WHERE n = 2";
  private static final String ALTER = "ALTER TABLE %s ADD COLUMN m INT";
  private static final String RENAME = "ALTER TABLE %1$s RENAME TO %1$s_old";
  private static final String REPLACE = "CREATE OR REPLACE TABLE %1$s AS FROM %1$s";
  private static final String DROP = "DROP TABLE %s";
  private static final String MERGE_FILES = "CALL ducklake_merge_adjacent_files('lake', '%s')";

  private int tables;

  @Test
  void secondOfTwoClashingCommitsIsRefusedByTableAndSnapshot() {
    Client other = connect();
    for (List<String> pair :
        List.of(
            List.of(INSERT, DROP),
            List.of(INSERT, "ALTER TABLE %s ALTER n SET NOT NULL"),
            List.of(UPDATE, ALTER),
            List.of(READ_AND_INSERT, DELETE),
            List.of(READ_AND_INSERT, READ_AND_INSERT),
            List.of(DELETE, "INSERT INTO %1$s SELECT min(n) FROM %1$s"),
            List.of(DELETE_FEW, "UPDATE %s SET n = 1 WHERE n = 30"),
            List.of("ALTER TABLE %s ALTER n SET NOT NULL", "INSERT INTO %s VALUES (NULL)"),
            List.of(DELETE, DELETE),
            List.of(DELETE_FEW, DELETE_FEW),
            List.of(UPDATE, UPDATE),
            List.of(MERGE_FILES, MERGE_FILES),
            List.of(REPLACE, UPDATE),
            List.of(REPLACE, INSERT),
            List.of(ALTER, ALTER),
            List.of(RENAME, DROP),
            List.of(DROP, DROP))) {
      String table = newTable();
      run("BEGIN; " + pair.get(0).formatted(table));
      other.run(pair.get(1).formatted(table));
      String winner = other.rows("FROM current_snapshot()").get(0);
      client.fails("COMMIT /* %s */".formatted(pair), "40001", table, "napshot " + winner);
      expect("FROM current_snapshot()", winner);
    }
    expect("CALL ducklake_delete_orphaned_files('lake', cleanup_all => true, dry_run => true)");
  }

  @Test
  void changesThatDoNotClashBothCommit() {
    Client other = connect();
    String table = newTable();
    String unrelated = newTable();
    for (String theirs :
        List.of(
            INSERT.formatted(table),
            MERGE_FILES.formatted(table),
            DELETE_FEW.formatted(table),
            DROP.formatted(unrelated))) {
      run("BEGIN; " + INSERT.formatted(table));
      other.run(theirs);
      run("COMMIT");
    }
    expect("SELECT count(*), count(DISTINCT rowid) FROM " + table, "44|44");
  }

  @Test
  void changesToOtherRowsAndMaintenanceBothCommit() {
    Client other = connect();
    String rewrite =
        "DELETE FROM %1$s WHERE n = 0; CALL ducklake_rewrite_data_files('lake', '%1$s',"
            + " delete_threshold => 0)";
    for (List<String> pair :
        List.of(
            List.of(INSERT, ALTER, "41|880"),
            List.of(DELETE, "INSERT INTO %s VALUES (3)", "26|678"),
            List.of(DELETE_FEW, UPDATE, "39|775"),
            List.of(DELETE, "DELETE FROM %s WHERE n BETWEEN 15 AND 31", "8|284"),
            List.of(UPDATE, MERGE_FILES, "40|776"),
            List.of(REPLACE, MERGE_FILES, "40|780"),
            List.of(UPDATE, rewrite, "39|776"),
            List.of(MERGE_FILES, UPDATE, "40|776"),
            List.of(MERGE_FILES, "DELETE FROM %s WHERE n < 33", "7|252"))) {
      String table = newTable();
      long before = snapshot();
      run("BEGIN; " + pair.get(0).formatted(table));
      other.run(pair.get(1).formatted(table));
      run("COMMIT");
      expect("SELECT count(*), sum(n) FROM " + table, pair.get(2));
      expect(
          "SELECT count(*), sum(n) FROM %s AT (VERSION => %s)".formatted(table, before), "40|780");
    }
    expect("FROM lake.verify()");
    expect("CALL ducklake_delete_orphaned_files('lake', cleanup_all => true, dry_run => true)");
  }

  @Test
  void nameIsTakenOnceAndADroppedSchemaTakesNoTable() {
    Client other = connect();
    run("CREATE SCHEMA attic; BEGIN; CREATE TABLE boxes (n INT)");
    other.run("CREATE VIEW boxes AS SELECT 1");
    client.fails("COMMIT", "40001", "boxes");
    run("BEGIN; CREATE TABLE attic.trunks (n INT)");
    other.run("DROP SCHEMA attic");
    client.fails("COMMIT", "40001", "trunks", "dropped its schema");
  }

  private String newTable() {
    String table = "ledger" + tables++;
    run(
        "BEGIN; CREATE TABLE %1$s AS SELECT range AS n FROM range(20); INSERT INTO %1$s FROM range(20, 40); COMMIT"
            .formatted(table));
    return table;
  }
}
