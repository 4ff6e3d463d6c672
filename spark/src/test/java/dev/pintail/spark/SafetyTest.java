package dev.pintail.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pintail.testkit.S3Relay;
import dev.pintail.testkit.S3Relay.Reply;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.Map;
import java.util.concurrent.Callable;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.streaming.DataStreamWriter;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.apache.spark.sql.streaming.Trigger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What Spark is asked for is done or refused, and never ignored. */
class SafetyTest extends SparkOnLake {
  @Test
  void triggersAndModesThatCannotDeliverEachRowOnceAreRefused() {
    spark("CREATE TABLE sink (timestamp TIMESTAMP, value BIGINT)");
    Dataset<Row> ticks = session.readStream().format("rate").load();

    assertThatThrownBy(() -> run(ticks.writeStream().trigger(Trigger.Continuous(100)), "a"))
        .hasMessageContaining("continuous trigger is not supported");
    assertThatThrownBy(() -> run(ticks.writeStream().outputMode("update"), "b"))
        .hasMessageContaining("Update mode");
    assertThatThrownBy(
            () ->
                run(
                    ticks.writeStream().outputMode("update").trigger(Trigger.RealTime("5 seconds")),
                    "c"))
        .hasMessageMatching("(?is).*real.?time.*");
    assertThat(snapshot()).isEqualTo(1);
  }

  @Test
  @Tag("slow")
  @SuppressWarnings("deprecation")
  void aSingleBatchTakesAllThatThereIs() throws Exception {
    embedded("CREATE TABLE source AS SELECT 1 AS i", "INSERT INTO source VALUES (2)");

    run(
        session
            .readStream()
            .option("startingVersion", 1)
            .option("maxSnapshotsPerTrigger", 1)
            .table("source")
            .writeStream()
            .trigger(Trigger.Once()),
        "once");

    assertRows("SELECT i FROM sink", "1", "2");
  }

  @Test
  @Tag("slow")
  void aStreamStopsIfARestoredCatalogHasReusedItsSnapshot() throws Exception {
    embedded("CREATE TABLE source AS SELECT 1 AS i");
    Callable<StreamingQuery> follow =
        () ->
            session
                .readStream()
                .table("source")
                .writeStream()
                .format("noop")
                .trigger(Trigger.AvailableNow())
                .option("checkpointLocation", directory + "/checkpoint")
                .start();
    follow.call().awaitTermination();
    try (Connection catalog = DriverManager.getConnection("jdbc:" + location);
        Statement statement = catalog.createStatement()) {
      statement.execute(
          "UPDATE ducklake_snapshot SET snapshot_time = '2100-01-01 00:00:00+00' WHERE snapshot_id"
              + " = 1");
    }

    assertThatThrownBy(() -> follow.call().awaitTermination())
        .hasMessageContaining("as after a restore");
  }

  @Test
  @Tag("slow")
  void optionsOfOtherFormatsAreNotIgnored() {
    spark("CREATE TABLE t (id BIGINT) PARTITIONED BY (id)", "INSERT INTO t VALUES (7)");
    Map.of("replaceWhere", "id = 0", "partitionOverwriteMode", "dynamic", "fs.s3a.acl.default", "x")
        .forEach(
            (option, value) -> {
              var write = session.range(1).write().mode("overwrite").option(option, value);
              assertThatThrownBy(() -> write.insertInto("t"))
                  .hasMessageContaining("no option " + option);
              assertThatThrownBy(() -> write.saveAsTable("t"))
                  .hasMessageContaining("no option " + option);
            });
    assertThatThrownBy(
            () ->
                session.read().option("startingTimestamp", "2020-01-01").table("t.changes").count())
        .hasMessageContaining("startingVersion");
    assertRows("SELECT * FROM t", "7");
  }

  @Test
  @Tag("slow")
  void aNumberedWriteIsCommittedOnce() throws Exception {
    spark("CREATE TABLE t (id BIGINT)");
    for (int batch : new int[] {1, 1, 2}) {
      session
          .range(batch)
          .writeTo("t")
          .option("txnAppId", "job")
          .option("txnVersion", batch)
          .append();
    }
    assertRows("SELECT * FROM t", "0", "0", "1");
  }

  @Test
  void filesGetChecksumsWhichCompactionChecks() throws IOException {
    spark("CREATE TABLE t AS SELECT id FROM range(0, 50, 1, 2)", "DELETE FROM t WHERE id < 20");
    assertThat(embedded("FROM lake.verify()")).isEmpty();
    for (Path file : storedFiles()) {
      byte[] bytes = Files.readAllBytes(file);
      bytes[40] ^= 1;
      Files.write(file, bytes);
    }

    assertThat(embedded("FROM lake.verify() WHERE problem LIKE '%checksum%'")).hasSize(3);
    assertRefused("CALL lake.system.rewrite_data_files(delete_threshold => 0.1)", "is damaged");
  }

  @Test
  void tasksFollowTheSessionsSettingsForTheirBucket() throws IOException {
    Reply stored = new Reply(200, Map.of("Content-Length", "0"), "");
    try (S3Relay general = new S3Relay(request -> stored);
        S3Relay special = new S3Relay(request -> stored)) {
      session = newSession(Map.of("data-path", "s3a://prod/lake/"));
      Map.of(
              "access.key", "id",
              "secret.key", "secret",
              "endpoint.region", "us-east-1",
              "path.style.access", "true",
              "endpoint", "http://127.0.0.1:" + general.port())
          .forEach((name, value) -> session.conf().set("fs.s3a." + name, value));
      spark("CREATE TABLE t AS SELECT id FROM range(0, 20, 1, 1)");
      String own = "fs.s3a.bucket.prod";
      session.conf().set(own + ".endpoint", "http://127.0.0.1:" + special.port());
      session.conf().set(own + ".encryption.algorithm", "SSE-KMS");

      spark("INSERT INTO t SELECT id FROM range(0, 20, 1, 1)");

      assertThat(general.requests("PUT")).hasSize(1);
      assertThat(special.requests("PUT"))
          .map(put -> put.header("x-amz-server-side-encryption"))
          .containsExactly("aws:kms");
      session.conf().set(own + ".encryption.algorithm", "CSE-KMS");
      assertRefused("INSERT INTO t SELECT id FROM range(20)", "client-side encryption");

      session.conf().set(own + ".encryption.algorithm", "SSE-C");
      session.conf().set(own + ".encryption.key", "hush");
      assertThatThrownBy(() -> spark("INSERT INTO t SELECT id FROM range(20)"))
          .hasMessageContaining("256 bits")
          .hasMessageNotContaining("hush");
      assertThat(spark("SET")).noneMatch(setting -> setting.contains("hush"));
    }
  }

  private void run(DataStreamWriter<Row> stream, String checkpoint) throws Exception {
    var query = stream.option("checkpointLocation", directory + "/" + checkpoint).toTable("sink");
    try {
      query.awaitTermination(60_000);
    } finally {
      query.stop();
    }
  }
}
