package dev.pintail.sql.contract;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class MaintenanceTest extends OnEveryCatalog {
  @BeforeEach
  void writeThreeFiles() {
    run(
        "CREATE TABLE logs AS SELECT range AS n FROM range(20); INSERT INTO logs FROM range(20,"
            + " 40); INSERT INTO logs FROM range(40, 60)");
  }

  @Test
  void mergeKeepsRowIdsAndHistoryAndCleanupRemovesItsSources() {
    List<List<String>> history = history("logs", 1);
    expect("CALL ducklake_merge_adjacent_files('lake')", "main|logs|3|1");
    expect("CALL ducklake_cleanup_old_files('lake')");
    assertThat(
            rows("CALL ducklake_cleanup_old_files('lake', cleanup_all => true, dry_run => true)"))
        .hasSize(3);
    assertThat(files()).hasSize(4);
    run("CALL ducklake_cleanup_old_files('lake', cleanup_all => true)");
    assertThat(files()).hasSize(1);
    assertThat(history("logs", 1)).startsWith(history.get(0), history.get(1), history.get(2));
    expect("SELECT count(*) FROM logs WHERE rowid = n", "60");
  }

  @Test
  void rewriteTakesFilesPastTheThresholdAndExpiryFreesThem() {
    run("DELETE FROM logs WHERE n < 15");
    expect("CALL ducklake_rewrite_data_files('lake')");
    expect(
        "CALL ducklake_rewrite_data_files('lake', 'logs', delete_threshold => 0.5)",
        "main|logs|1|1");
    expect(
        "SELECT snapshot_id FROM ducklake_expire_snapshots('lake', versions => [1, 5], dry_run =>"
            + " true)",
        "1");
    run(
        "CALL ducklake_expire_snapshots('lake', older_than => now() + INTERVAL 1 DAY); CALL"
            + " ducklake_cleanup_old_files('lake', cleanup_all => true)");
    expect("SELECT snapshot_id FROM snapshots()", "5");
    refused("FROM logs AT (VERSION => 1)", "72000", "expired");
    assertThat(files()).hasSize(3);
    expect("SELECT count(*), min(rowid) FROM logs", "45|15");
  }

  @Test
  void checkpointFlushesAndMergesUnlessTheTableOptsOut() {
    run(
        "INSERT INTO logs VALUES (60); CALL set_option('auto_compact', false, table_name =>"
            + " 'logs'); CHECKPOINT");
    expect("SELECT file_count FROM table_info()", "3");
    run("CALL set_option('auto_compact', true, table_name => 'logs'); CHECKPOINT lake");
    expect("SELECT count(*), count(DISTINCT filename) FROM logs", "61|1");
  }
}
