package dev.pintail.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pintail.Lake;
import dev.pintail.model.Table;
import dev.pintail.model.TableName;
import dev.pintail.transaction.Transaction;
import java.nio.file.Files;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.streaming.DataStreamReader;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.apache.spark.sql.streaming.Trigger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Streams from and into a lake. */
@Tag("slow")
class StreamingTest extends SparkOnLake {
  @Test
  void aReplayedBatchIsRecognizedAfterItsSnapshotHasExpired() throws Exception {
    spark("CREATE TABLE sink (s STRING, note STRING DEFAULT 'd', i BIGINT)");
    String input = directory + "/input";
    session.sql("SELECT int(id) AS i, 'x' AS s FROM range(20)").write().json(input);
    run(session.readStream().schema("i INT, s STRING").json(input));
    // As if the driver had died between the lake's commit and its own.
    Files.delete(directory.resolve("checkpoint/commits/0"));
    Files.delete(directory.resolve("checkpoint/commits/.0.crc"));
    assertThat(
            embedded(
                "CREATE TABLE later (i INT)",
                "CALL ducklake_expire_snapshots('lake', older_than => now())"))
        .hasSize(3);
    session.sql("SELECT 20 AS i, 'y' AS s").write().mode("append").json(input);

    run(session.readStream().schema("i INT, s STRING").json(input));

    assertRows("SELECT s, note, count(*), sum(i) FROM sink GROUP BY ALL", "x|d|20|190", "y|d|1|20");
    assertThat(storedFiles()).hasSameSizeAs(spark("SELECT * FROM sink.files"));
    assertThat(embedded("FROM lake.options() WHERE option_name LIKE 'pintail%'")).isEmpty();
  }

  @Test
  void aStreamOfAppendsStopsAtADeleteUnlessToldToSkipIt() throws Exception {
    spark("CREATE TABLE source AS SELECT id FROM range(20)", "DELETE FROM source WHERE id > 0");
    copy(session.readStream(), "source");
    embedded(
        "INSERT INTO source VALUES (1)",
        "UPDATE source SET id = 7 WHERE id = 1",
        "INSERT INTO source VALUES (2)",
        "CALL ducklake_flush_inlined_data('lake')");

    assertThatThrownBy(() -> copy(session.readStream(), "source"))
        .hasMessageContaining("skipChangeCommits");
    copy(session.readStream().option("skipChangeCommits", true), "source");
    assertRows("SELECT id FROM sink", "0", "1", "2");

    spark("REPLACE TABLE source AS SELECT 9L AS id");
    assertThatThrownBy(() -> copy(session.readStream(), "source"))
        .hasMessageContaining("new checkpoint");
  }

  @Test
  void theChangeFeedCanBeFollowed() throws Exception {
    spark(
        "CREATE TABLE source AS SELECT id FROM range(20)",
        "UPDATE source SET id = -id WHERE id > 5",
        "DELETE FROM source WHERE id = 1",
        "CREATE TABLE sink (version BIGINT, change_type STRING, id BIGINT)");
    run(
        session
            .readStream()
            .option("startingVersion", 2)
            .option("maxSnapshotsPerTrigger", 1)
            .table("source.changes")
            .selectExpr("snapshot_id AS version", "change_type", "id"));

    assertRows(
        "SELECT version, change_type, count(*), sum(id) FROM sink GROUP BY ALL",
        "2|update_preimage|14|175",
        "2|update_postimage|14|-175",
        "3|delete|1|1");
    assertThat(snapshot()).isEqualTo(6);
  }

  @Test
  void aRunningAggregateReplacesItsTableAndComesToRest() throws Exception {
    spark(
        "CREATE TABLE source AS SELECT id % 2 AS k FROM range(20)",
        "CREATE TABLE sink (k BIGINT, count BIGINT) PARTITIONED BY (bucket(2, k))");
    StreamingQuery query =
        session
            .readStream()
            .table("source")
            .groupBy("k")
            .count()
            .writeStream()
            .outputMode("complete")
            .option("checkpointLocation", directory + "/checkpoint")
            .toTable("sink");
    try {
      query.processAllAvailable();
      embedded("ALTER TABLE source ADD COLUMN more INT", "INSERT INTO source VALUES (1, 1)");
      query.processAllAvailable();
      assertRows("SELECT * FROM sink", "0|10", "1|11");

      embedded("ALTER TABLE source DROP COLUMN k");
      assertThatThrownBy(query::processAllAvailable).hasMessageContaining("Start the stream again");
    } finally {
      query.stop();
    }
  }

  @Test
  void ofTwoRunsOfAStreamOnlyOneCommitsABatch() {
    embedded("CREATE TABLE t (i INT)");
    try (Lake lake = Lake.open(location);
        Transaction one = lake.begin();
        Transaction other = lake.begin()) {
      Table table = one.table(TableName.of("t"));
      for (Transaction transaction : List.of(one, other)) {
        assertThat(transaction.claimBatch(table, "stream", 0)).isTrue();
        transaction.rows(table).addRows(List.of(List.of(1)), List.of());
      }
      one.commit();

      assertThatThrownBy(other::commit).hasMessageContaining("another run of the same stream");
    }
    assertThat(embedded("FROM t")).containsExactly("1");
  }

  private void copy(DataStreamReader reader, String table) throws Exception {
    run(reader.table(table));
  }

  private void run(Dataset<Row> rows) throws Exception {
    rows.writeStream()
        .option("checkpointLocation", directory + "/checkpoint")
        .trigger(Trigger.AvailableNow())
        .toTable("sink")
        .awaitTermination();
  }
}
