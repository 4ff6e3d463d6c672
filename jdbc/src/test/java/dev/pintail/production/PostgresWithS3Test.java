package dev.pintail.production;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pintail.storage.Storage;
import dev.pintail.testkit.TestCatalog;
import dev.pintail.testkit.TestS3;
import dev.pintail.testkit.history.HistoryRunner;
import dev.pintail.testkit.history.LakeUnderTest;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The whole product on a PostgreSQL catalog with its files in S3. */
class PostgresWithS3Test {
  @TempDir Path directory;

  @Test
  void aRandomHistoryAgreesWithTheModel() throws SQLException {
    HistoryRunner.run(
        new LakeUnderTest(
            TestCatalog.POSTGRES.newLocation(directory),
            TestS3.shared().newBucket(),
            List.of("SET threads = 1", TestS3.createSecretSql(TestS3.shared().port())),
            client -> DriverManager.getConnection("jdbc:pintail:memory:s3_history_" + client)),
        Long.getLong("history.first", 101));
  }

  @Test
  void aTableLivesItsWholeLife() {
    String bucket = TestS3.shared().newBucket();
    try (User user = new User(directory.resolve("cache")).withS3();
        Storage storage = Store.open(directory)) {
      user.run(
          """
          ATTACH 'ducklake:%s' AS lake (DATA_PATH '%s'); USE lake;
          CREATE TABLE sales(id INT, shop TEXT, cents INT);
          ALTER TABLE sales SET PARTITIONED BY (shop);
          ALTER TABLE sales SET SORTED BY (id DESC);
          INSERT INTO sales SELECT i, ['a/b c', 'ü+%%'][i %% 2 + 1], 10 FROM range(100) r(i);
          """
              .formatted(TestCatalog.POSTGRES.newLocation(directory), bucket));
      long loaded = Long.parseLong(user.row("SELECT max(snapshot_id) FROM lake.snapshots()"));
      user.run(
          """
          INSERT INTO sales VALUES (100, NULL, 7);
          UPDATE sales SET cents = 20 WHERE id < 40;
          DELETE FROM sales WHERE id BETWEEN 70 AND 99;
          MERGE INTO sales USING (VALUES (0, 5), (101, 3)) s(id, cents) USING (id)
            WHEN MATCHED THEN UPDATE SET cents = s.cents WHEN NOT MATCHED THEN INSERT VALUES (s.id, 'new', s.cents);
          BEGIN; INSERT INTO sales FROM sales; ROLLBACK;
          ALTER TABLE sales ALTER cents TYPE BIGINT;
          ALTER TABLE sales RENAME cents TO price;
          ALTER TABLE sales ADD units INT DEFAULT 2;
          CREATE VIEW totals AS SELECT count(*), sum(price), sum(units) FROM sales
          """);
      String totals = "72|1095|144";
      assertThat(user.row("FROM totals")).isEqualTo(totals);
      assertThat(user.row("SELECT sum(cents) FROM sales AT (VERSION => " + loaded + ")"))
          .isEqualTo("1000");
      assertThat(
              user.rows(
                  "SELECT change_type, count(*) FROM lake.table_changes('sales', %d, %d) GROUP BY 1 ORDER BY 1"
                      .formatted(loaded + 1, loaded + 3)))
          .containsExactly("delete|30", "insert|1", "update_postimage|40", "update_preimage|40");

      user.run(
          """
          CALL ducklake_flush_inlined_data('lake');
          CALL ducklake_rewrite_data_files('lake', delete_threshold => 0);
          CHECKPOINT;
          CALL ducklake_expire_snapshots('lake', older_than => now() + INTERVAL 1 DAY);
          CALL ducklake_cleanup_old_files('lake', cleanup_all => true);
          ATTACH 'ducklake:sqlite:%s/copy.db' AS copy;
          COPY FROM DATABASE lake TO copy
          """
              .formatted(directory));
      assertThat(user.rows("CALL ducklake_delete_orphaned_files('lake', cleanup_all => true)"))
          .isEmpty();
      assertThat(storage.list(bucket))
          .map(Storage.Entry::path)
          .filteredOn(path -> !path.startsWith(bucket + "_pintail.owner/"))
          .containsExactlyInAnyOrderElementsOf(user.dataFiles("sales"));
      assertThat(user.row("FROM totals")).isEqualTo(totals);
      assertThat(user.row("SELECT count(*) FROM sales WHERE shop = 'ü+%'")).isEqualTo("35");
      assertThat(user.row("FROM copy.totals")).isEqualTo(totals);
    }
  }
}
