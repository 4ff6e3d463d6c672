package dev.pintail.sql.contract;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Ways in which lakes have been known to lose, double or revive rows. */
class RowFaultsTest extends OnOneCatalog {
  private static final String FLUSH = "CALL ducklake_flush_inlined_data('lake')";

  @BeforeEach
  void fillOneFile() {
    run("CREATE TABLE beds AS SELECT range::INT AS bed, 'free' AS state FROM range(40)");
  }

  @Test
  void mergeOfFilesRevivesNoRow() {
    run(
        "INSERT INTO beds SELECT range, 'free' FROM range(40, 60); INSERT INTO beds SELECT range,"
            + " 'free' FROM range(60, 80); DELETE FROM beds WHERE bed = 3; UPDATE beds SET state ="
            + " 'taken' WHERE bed = 4");
    keepsHistory("CALL merge_adjacent_files(); " + FLUSH + "; CALL merge_adjacent_files()");
    expect("FROM beds WHERE bed IN (3, 4)", "4|taken");
  }

  @Test
  void flushKeepsEverySnapshot() {
    run(
        "INSERT INTO beds VALUES (50, 'new'), (51, 'new'); UPDATE beds SET state = 'made' WHERE bed"
            + " IN (0, 50); DELETE FROM beds WHERE bed IN (1, 51)");
    keepsHistory(FLUSH);
  }

  @Test
  void flushAfterARewriteKeepsEverySnapshot() {
    run("DELETE FROM beds WHERE bed < 12; DELETE FROM beds WHERE bed = 30");
    keepsHistory("CALL ducklake_rewrite_data_files('lake', delete_threshold => 0.1); " + FLUSH);
  }

  @Test
  void flushIntoPartitionsDeletesTheSameRows() {
    run(
        "ALTER TABLE beds SET PARTITIONED BY (state); INSERT INTO beds VALUES (50, 'b'), (51, 'a'),"
            + " (52, 'b'), (53, 'a'); DELETE FROM beds WHERE bed IN (51, 52)");
    keepsHistory(FLUSH);
    expect("FROM beds WHERE bed >= 50", "50|b", "53|a");
  }

  @Test
  void updateOverBothKindsOfDeleteLeavesOneVersion() {
    run(
        "DELETE FROM beds WHERE bed < 12; DELETE FROM beds WHERE bed = 20; UPDATE beds SET state ="
            + " 'aired'");
    expect("SELECT state, count(*), count(DISTINCT bed) FROM beds GROUP BY state", "aired|27|27");
  }

  @Test
  void feedDatesDeletesThatShareAFile() {
    turnOffInlining();
    run(
        "DELETE FROM beds WHERE bed = 5; DELETE FROM beds WHERE bed = 6; DELETE FROM beds WHERE bed"
            + " = 7");
    expect("SELECT snapshot_id, bed FROM table_changes('beds', 2, 4)", "2|5", "3|6", "4|7");
    expect("SELECT bed FROM table_changes('beds', 3, 3)", "6");
  }

  @Test
  void mergeRefusesTwoSourcesForOneRow() {
    refused(
        "MERGE INTO beds USING (VALUES (1, 'Ann'), (1, 'Bo')) s(bed, state) USING (bed) WHEN"
            + " MATCHED THEN UPDATE",
        "21000",
        "beds",
        "Several source rows");
  }

  @Test
  void oneMergeUpdatesDeletesAndInserts() {
    run(
        """
        MERGE INTO beds USING (VALUES (1, 'taken'), (2, NULL), (70, 'new')) s(bed, state) USING (bed)
        WHEN MATCHED AND s.state IS NULL THEN DELETE WHEN MATCHED THEN UPDATE WHEN NOT MATCHED THEN INSERT
        """);
    expect("FROM beds WHERE bed IN (1, 2, 70)", "1|taken", "70|new");
    assertThat(snapshot()).isEqualTo(2);
  }

  @Test
  void inlinedDeleteAndFileDeleteOfOneRowConflict() {
    run("BEGIN; DELETE FROM beds WHERE bed < 20");
    connect().run("DELETE FROM beds WHERE bed = 9");
    client.fails("COMMIT", "40001", "beds");
    expect("SELECT count(*) FROM beds", "39");
  }

  @Test
  void twoUpsertsOfANewKeyConflict() {
    String upsert = "BEGIN; DELETE FROM beds WHERE bed = 77; INSERT INTO beds VALUES (77, '%s');";
    run(upsert.formatted("late"));
    connect().run(upsert.formatted("early") + "COMMIT");
    client.fails("COMMIT", "40001", "beds");
    expect("FROM beds WHERE bed = 77", "77|early");
  }

  @Test
  void expiryDoesNotHideAConflict() {
    run(
        "INSERT INTO beds SELECT range, 'free' FROM range(40, 60); BEGIN; DELETE FROM beds WHERE"
            + " bed < 15");
    connect()
        .run(
            "CALL merge_adjacent_files(); CREATE SCHEMA annex; CALL"
                + " ducklake_expire_snapshots('lake', versions => [3])");
    client.fails("COMMIT", "40001");
    expect("SELECT count(*) FROM beds", "60");
  }

  @Test
  void cleanupSparesAFileThatAnotherTableUses() {
    run(
        """
        COPY (SELECT 90 AS bed, 'lent' AS state) TO %1$s;
        CREATE TABLE cots AS FROM beds LIMIT 0;
        CALL ducklake_add_data_files('lake', 'cots', %1$s); CALL ducklake_add_data_files('lake', 'beds', %1$s);
        DROP TABLE cots;
        CALL ducklake_expire_snapshots('lake', older_than => now() + INTERVAL 1 DAY);
        CALL ducklake_cleanup_old_files('lake', cleanup_all => true)
        """
            .formatted(file("loan.parquet")));
    expect("FROM beds WHERE bed = 90", "90|lent");
  }

  @Test
  void orphanRemovalSparesForeignFilesAndNoCommitNamesWhatItTook() throws IOException {
    Path used = data.resolve(files().get(0));
    Path foreign = Files.copy(used, data.resolve("rota.parquet"));
    run("BEGIN; INSERT INTO beds FROM beds");
    connect().run("CALL ducklake_delete_orphaned_files('lake', cleanup_all => true)");
    client.fails("COMMIT", "40001", "removed");
    expect("SELECT sum(bed) FROM beds", "780");
    assertThat(files()).hasSize(2);
    assertThat(foreign).exists();
  }

  private void keepsHistory(String maintenance) {
    List<List<String>> before = history("beds", 1);
    run(maintenance);
    reopen();
    List<List<String>> after = history("beds", 1);
    assertThat(after.subList(0, before.size())).isEqualTo(before);
    assertThat(after.subList(before.size(), after.size()))
        .isNotEmpty()
        .allMatch(before.get(before.size() - 1)::equals);
  }
}
