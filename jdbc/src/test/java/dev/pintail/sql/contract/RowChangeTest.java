package dev.pintail.sql.contract;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class RowChangeTest extends OnEveryCatalog {
  /** Rows 1 and 2 are in a file, and row 3 is inlined. */
  @BeforeEach
  void stock() {
    run(
        """
        CREATE TABLE stock (id INT, item VARCHAR DEFAULT 'misc', count INT DEFAULT 1 + 1);
        INSERT INTO stock VALUES (1, 'nail', 10), (2, 'bolt', 20);
        CALL ducklake_flush_inlined_data('lake');
        INSERT INTO stock VALUES (3, 'nut', 30);
        CREATE TEMP TABLE delivery AS FROM (VALUES (2, 'BOLT', 5), (4, 'pin', 7)) v(id, item, count)
        """);
  }

  @Test
  void insertsFillWhatTheyLeaveOutWithDefaults() {
    run(
        """
        TRUNCATE stock;
        INSERT INTO stock DEFAULT VALUES;
        INSERT INTO stock VALUES (5, DEFAULT, 0), (6, 'hook', DEFAULT);
        INSERT INTO stock BY NAME SELECT 9 AS COUNT, 7 AS id;
        WITH next AS (SELECT 8) INSERT INTO stock (id) FROM next
        """);
    expect("FROM stock", "null|misc|2", "5|misc|0", "6|hook|2", "7|misc|9", "8|misc|2");
  }

  @Test
  void updateFromAndDeleteUsingJoinOtherTables() {
    assertThat(
            run("UPDATE stock s SET count = s.count + d.count FROM delivery d WHERE s.id = d.id"))
        .isEqualTo(1);
    run("UPDATE stock SET (item, count) = ROW(upper(item), 0) WHERE id = 3");
    expect("SELECT rowid, * FROM stock", "0|1|nail|10", "1|2|bolt|25", "2|3|NUT|0");
    assertThat(run("DELETE FROM stock USING delivery d WHERE stock.id < d.id AND stock.id <> 2"))
        .isEqualTo(2);
    expect("FROM stock", "2|bolt|25");
  }

  @Test
  void everyFormOfMerge() {
    merges(
        "USING (id) WHEN MATCHED THEN UPDATE WHEN NOT MATCHED THEN INSERT",
        2,
        "1|nail|10",
        "2|BOLT|5",
        "3|nut|30",
        "4|pin|7");
    merges(
        "USING (id) WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED BY TARGET THEN INSERT *",
        2,
        "1|nail|10",
        "2|BOLT|5",
        "3|nut|30",
        "4|pin|7");
    merges(
        "USING (id) WHEN MATCHED THEN UPDATE BY NAME WHEN NOT MATCHED THEN INSERT BY NAME",
        2,
        "1|nail|10",
        "2|BOLT|5",
        "3|nut|30",
        "4|pin|7");
    merges(
        "ON stock.id = d.id WHEN MATCHED THEN DELETE WHEN NOT MATCHED THEN INSERT (id, item) VALUES"
            + " (d.id, DEFAULT)",
        2,
        "1|nail|10",
        "3|nut|30",
        "4|misc|2");
    merges(
        "USING (id) WHEN MATCHED THEN DO NOTHING WHEN NOT MATCHED THEN INSERT DEFAULT VALUES",
        1,
        "1|nail|10",
        "2|bolt|20",
        "3|nut|30",
        "null|misc|2");
    merges(
        "USING (id) WHEN NOT MATCHED BY SOURCE AND id = 1 THEN DELETE WHEN NOT MATCHED BY SOURCE"
            + " THEN UPDATE SET count = 0",
        2,
        "2|bolt|20",
        "3|nut|0");
    String merge = "MERGE INTO stock USING delivery d USING (id) ";
    refused(
        merge + "WHEN MATCHED THEN ERROR 'already have ' || d.item", "22000", "already have BOLT");
    refused(
        merge + "WHEN MATCHED THEN DO NOTHING WHEN MATCHED THEN DELETE", "42000", "no condition");
  }

  @Test
  void copyWritesAndReadsFiles() {
    run(
        "COPY stock TO %s; COPY (SELECT id + 10 FROM stock WHERE id = 1) TO %s (HEADER false)"
            .formatted(file("all.parquet"), file("ids.csv")));
    run("DELETE FROM stock");
    assertThat(run("COPY stock FROM " + file("all.parquet"))).isEqualTo(3);
    run("COPY stock (id) FROM %s (HEADER false)".formatted(file("ids.csv")));
    expect("FROM stock", "1|nail|10", "2|bolt|20", "3|nut|30", "11|misc|2");
  }

  private void merges(String clauses, long changed, String... rows) {
    run("BEGIN");
    assertThat(run("MERGE INTO stock USING delivery d " + clauses)).as(clauses).isEqualTo(changed);
    expect("FROM stock", rows);
    run("ROLLBACK");
  }
}
