package dev.pintail.spark;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The procedures, and the tables that show what they did. */
class MaintenanceTest extends SparkOnLake {
  @Test
  void maintenanceMovesRowsAndKeepsTheirHistory() {
    spark(
        "CREATE TABLE t (id BIGINT, p INT) PARTITIONED BY (p) TBLPROPERTIES (sorted_by = 'id"
            + " DESC')");
    embedded(
        "INSERT INTO t SELECT i, i % 2 FROM range(20) r(i)",
        "INSERT INTO t SELECT i, i % 2 FROM range(20, 40) r(i)",
        "INSERT INTO t VALUES (40, 0), (41, 1), (42, 0)",
        "DELETE FROM t WHERE id = 42");
    String history = "FROM lake.table_changes('t', 0, 5)";
    List<String> before = embedded(history);

    assertThat(spark("CALL lake.system.flush_inlined_data()")).containsExactly("main|t|3");
    assertThat(spark("CALL lake.system.merge_adjacent_files('main.t')"))
        .containsExactly("main|t|2|1", "main|t|3|1");
    assertThat(spark("CALL lake.system.rewrite_data_files(table => 't', delete_threshold => 0.5)"))
        .containsExactly("main|t|1|1");

    assertThat(embedded(history)).isEqualTo(before);
    assertEnginesAgree("t", 2);
    assertThat(embedded("SELECT id FROM t WHERE p = 1 AND file_row_number < 2"))
        .containsExactly("39", "41");

    assertThat(spark("CALL system.expire_snapshots(older_than => now() - INTERVAL 7 DAYS)"))
        .isEmpty();
    assertThat(spark("CALL lake.system.expire_snapshots(older_than => current_timestamp())"))
        .hasSize(8);
    spark("CALL lake.system.cleanup_old_files(cleanup_all => true)");
    assertThat(spark("SELECT data_file FROM t.files"))
        .isEqualTo(storedFiles().stream().map(Path::toString).toList())
        .hasSize(3);
    assertRows("SELECT count(*), sum(id) FROM t", "42|861");
  }

  @Test
  @Tag("slow")
  void orphansGoAndAFailedMergeLeavesNoFile() throws IOException {
    spark("CREATE TABLE t AS SELECT id FROM range(0, 40, 1, 2)");
    List<Path> files = storedFiles();
    Path orphan = Files.copy(files.get(0), files.get(0).resolveSibling("left.parquet"));

    assertThat(spark("CALL system.delete_orphaned_files()")).isEmpty();
    assertThat(spark("CALL system.delete_orphaned_files(cleanup_all => true, dry_run => true)"))
        .containsExactly(orphan.toString());
    spark("CALL system.delete_orphaned_files(cleanup_all => true)");
    assertThat(storedFiles()).isEqualTo(files);

    Files.delete(files.get(1));
    assertRefused("CALL system.checkpoint()", files.get(1).toString());
    assertThat(storedFiles()).containsExactly(files.get(0));
  }

  @Test
  @Tag("slow")
  void aFeedNeedsOnlyTheSnapshotsThatItAsksFor() {
    spark(
        "CREATE TABLE t AS SELECT 1 AS change_type",
        "INSERT INTO t VALUES (2)",
        "UPDATE t SET change_type = 3 WHERE change_type = 1",
        "CALL system.expire_snapshots(versions => array(0, 1))");

    assertThat(spark("SELECT _change_type, change_type FROM t.changes WHERE snapshot_id > 2"))
        .containsExactly("update_postimage|3", "update_preimage|1");
    assertThat(
            spark(
                "SELECT change_type FROM t.changes WITH (startingVersion = 2, endingVersion = 2)"))
        .containsExactly("2");
    assertRefused("SELECT * FROM t.changes", "expired");
  }
}
