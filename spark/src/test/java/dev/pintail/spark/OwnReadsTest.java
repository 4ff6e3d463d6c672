package dev.pintail.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.api.java.function.VoidFunction2;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.streaming.DataStreamWriter;
import org.apache.spark.sql.streaming.Trigger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A write depends on what its query has read of its own table, and on nothing else. */
class OwnReadsTest extends WithRival {
  private static final String INSERT_IF_ABSENT =
      "INSERT INTO t SELECT id, paused(id) FROM range(%s, %s) s WHERE NOT EXISTS (SELECT 1 FROM t"
          + " WHERE t.id = s.id)";

  @BeforeEach
  void createTable() {
    embedded("CREATE TABLE t AS SELECT range AS id, 0::BIGINT AS n FROM range(20)");
  }

  @Test
  void twoUpsertsOfOneKeyNeverBothCommit() {
    assertConflicts(INSERT_IF_ABSENT.formatted(50, 51), upsert(50));
    assertCommits(INSERT_IF_ABSENT.formatted(51, 52), upsert(52));
    assertRows("SELECT * FROM t WHERE id >= 50", "50|-1", "51|51", "52|-1");
  }

  @Test
  @Tag("slow")
  void replacingATableWithItsOwnRowsLosesNoOthers() {
    String replace = "CREATE OR REPLACE TABLE t AS SELECT id, paused(n) AS n FROM t";
    assertConflicts(replace, "UPDATE t SET n = 1 WHERE id = 3");
    assertConflicts(replace, "INSERT INTO t VALUES (20, 1)");
    assertRows("SELECT * FROM t WHERE n = 1", "3|1", "20|1");
  }

  @Test
  @Tag("slow")
  void aRivalLearnsWhetherSparkHasRead() {
    embedded("BEGIN", upsert(50));
    spark(
        "INSERT INTO t VALUES (50, 1)",
        "INSERT INTO t SELECT 50, 2 FROM t VERSION AS OF 1 WHERE id = 0");
    embedded("COMMIT", "BEGIN", upsert(60));
    spark(INSERT_IF_ABSENT.formatted(60, 61));
    assertThatThrownBy(() -> embedded("COMMIT")).hasMessageContaining("Transaction conflict");
    assertThat(spark("SELECT * FROM t WHERE id >= 50"))
        .containsExactly("50|-1", "50|1", "50|2", "60|60");
  }

  @Test
  @Tag("slow")
  void everyWayOfReadingCounts() {
    session.conf().set("spark.sql.catalog.twin", PintailCatalog.class.getName());
    session.conf().set("spark.sql.catalog.twin.metadata-path", location);
    List<String> writes =
        List.of(
            "MERGE INTO t USING (SELECT id FROM range(100, 101)) s ON t.id = s.id WHEN NOT MATCHED"
                + " THEN INSERT (id, n) VALUES (s.id, paused(s.id))",
            "INSERT INTO t SELECT count(*), paused(count(*)) FROM t",
            "INSERT INTO t SELECT max(id) + 1, paused(count(*)) FROM twin.main.t",
            "INSERT INTO t SELECT max(id) + 1, paused(count(*)) FROM t.changes",
            "UPDATE t SET n = paused((SELECT max(id) FROM t)) WHERE id = 1",
            "INSERT INTO t REPLACE WHERE id = 1 SELECT 1, paused(max(id)) FROM t");
    for (int i = 0; i < writes.size(); i++) {
      assertConflicts(writes.get(i), upsert(100 + i));
    }
    assertRows("SELECT count(*), sum(n) FROM t", "26|-6");
  }

  @Test
  @Tag("slow")
  void dataFramesCountHoweverTheyHoldTheirRows() {
    assertConflicts(() -> append(absent(50)), upsert(50));
    assertConflicts(() -> append(absent(51).localCheckpoint()), upsert(51));
    assertConflicts(
        () -> append(session.createDataFrame(absent(52).rdd(), absent(52).schema())), upsert(52));
    Dataset<Row> cached = absent(53).cache();
    assertThat(cached.count()).isEqualTo(1);
    assertConflicts(() -> append(cached), upsert(53));
    cached.unpersist();
    Dataset<Row> unrelated = session.range(54, 55).toDF();
    assertCommits(
        () ->
            append(
                session.createDataFrame(
                    new JavaSparkContext(session.sparkContext())
                        .parallelize(unrelated.collectAsList()),
                    unrelated.schema())),
        upsert(55));
    assertRows("SELECT count(*), count(DISTINCT id) FROM t", "26|26");
  }

  @Test
  @Tag("slow")
  void aStaleCacheDoublesNoKey() {
    spark("CACHE TABLE t");
    try {
      embedded(upsert(50));
      assertRefused(INSERT_IF_ABSENT.formatted(50, 51), "refresh any cache");
      spark("REFRESH TABLE t", INSERT_IF_ABSENT.formatted(50, 52));
      embedded("INSERT INTO t VALUES (60, 0)");
      spark(INSERT_IF_ABSENT.formatted(51, 53));
      assertRows("SELECT * FROM t WHERE id >= 50", "50|-1", "51|51", "52|52", "60|0");
    } finally {
      spark("CLEAR CACHE");
    }
  }

  @Test
  @Tag("slow")
  void aStreamAppendsBlindlyUnlessItLooksAtItsSink() {
    embedded("CREATE TABLE source AS SELECT 50::BIGINT AS id");
    assertRows("SELECT count(*) FROM t", "20");
    Dataset<Row> stream = session.readStream().table("source");
    assertCommits(() -> sink(stream, "plain"), "UPDATE t SET n = 1");
    VoidFunction2<Dataset<Row>, Long> append = (batch, number) -> batch.writeTo("t").append();
    assertCommits(
        () -> writer(stream, "each").foreachBatch(append).start().awaitTermination(),
        "UPDATE t SET n = 2");
    assertRows("SELECT n FROM t WHERE id = 50", "2", "50");

    embedded("INSERT INTO source VALUES (51)", "INSERT INTO source VALUES (51), (52)");
    Dataset<Row> fresh =
        session
            .readStream()
            .option("startingVersion", snapshot() - 1)
            .option("maxSnapshotsPerTrigger", 1)
            .table("source")
            .join(session.table("t"), "id", "left_anti");
    assertConflicts(() -> sink(fresh, "fresh"), upsert(51));
    assertCommits(() -> sink(fresh, "fresh"), "INSERT INTO t VALUES (60, 0)");
    assertRows("SELECT * FROM t WHERE id > 50", "51|-1", "52|52", "60|0");
  }

  private void sink(Dataset<Row> ids, String checkpoint) throws Exception {
    writer(ids, checkpoint).toTable("t").awaitTermination();
  }

  private DataStreamWriter<Row> writer(Dataset<Row> ids, String checkpoint) {
    return ids.selectExpr("id", "paused(id) AS n")
        .writeStream()
        .trigger(Trigger.AvailableNow())
        .option("checkpointLocation", directory + "/" + checkpoint);
  }

  private Dataset<Row> absent(long id) {
    return session.range(id, id + 1).join(session.table("t"), "id", "left_anti");
  }

  private static void append(Dataset<Row> ids) throws Exception {
    ids.selectExpr("id", "paused(id) AS n").writeTo("t").append();
  }

  private static String upsert(long id) {
    return "INSERT INTO t SELECT %d, -1 WHERE NOT EXISTS (FROM t WHERE id = %d)".formatted(id, id);
  }
}
