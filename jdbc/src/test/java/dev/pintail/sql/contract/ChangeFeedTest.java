package dev.pintail.sql.contract;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class ChangeFeedTest extends OnEveryCatalog {
  @Test
  void feedIsTheSameBeforeAndAfterAFlush() {
    run(
        """
        CREATE TABLE bids AS FROM (VALUES ('vase', 5), ('rug', 8)) v(lot, bid);
        UPDATE bids SET bid = 6 WHERE lot = 'vase';
        DELETE FROM bids WHERE lot = 'rug'
        """);
    for (String step : List.of("SELECT 1", "CALL ducklake_flush_inlined_data('lake')")) {
      run(step);
      expect(
          "FROM table_changes('bids', 1, 3)",
          "1|0|insert|vase|5",
          "1|1|insert|rug|8",
          "2|0|update_preimage|vase|5",
          "2|0|update_postimage|vase|6",
          "3|1|delete|rug|8");
      expect("FROM ducklake_table_insertions('lake', 'main', 'bids', 2, 3)", "vase|6");
      expect(
          "SELECT snapshot_id, lot FROM ducklake_table_deletions('lake', 'main', 'bids', 3, 3)",
          "3|rug");
    }
    expect(
        "SELECT count(*) FROM table_changes('bids', now() - INTERVAL 1 DAY, now() + INTERVAL 1"
            + " DAY)",
        "5");
    refused("FROM table_changes('bids', 1, 70)", "72000", "70");
  }

  @Test
  void virtualColumnsSayWhereARowCameFrom() {
    run(
        "CREATE TABLE bids AS SELECT range AS bid FROM range(20); INSERT INTO bids FROM range(20,"
            + " 40)");
    expect("SELECT rowid, snapshot_id, file_row_number, * FROM bids WHERE bid = 23", "23|2|3|23");
    assertThat(rows("SELECT DISTINCT filename FROM bids"))
        .containsExactlyInAnyOrderElementsOf(
            rows("SELECT data_file FROM ducklake_list_files('lake', 'bids')"))
        .hasSize(2);
    run("ALTER TABLE bids ADD COLUMN filename VARCHAR DEFAULT 'mine'");
    expect("SELECT DISTINCT filename FROM bids", "mine");
  }
}
