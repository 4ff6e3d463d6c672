package dev.pintail.spark;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.LongStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.execution.SparkPlan;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Spark reads what the embedded engine has written. */
class ReadTest extends SparkOnLake {
  @Test
  void deletesEvolutionAndCompactionAreHonouredAtEverySnapshot() {
    session.conf().set("spark.sql.codegen.wholeStage", true);
    embedded(
        "CREATE TABLE t AS SELECT i::INT AS id, DATE '2024-01-01' + i::INT AS day, {a: i::INT, b:"
            + " [{c: 'x' || i}]} AS s FROM range(40) r(i)",
        "INSERT INTO t SELECT id + 40, day, NULL FROM t",
        "CALL ducklake_merge_adjacent_files('lake')",
        "DELETE FROM t WHERE id % 4 = 0",
        "UPDATE t SET day = NULL WHERE id % 5 = 0",
        "DELETE FROM t WHERE id = 1",
        "BEGIN",
        "ALTER TABLE t ALTER id SET TYPE DECIMAL(18, 2)",
        "ALTER TABLE t ALTER day SET TYPE TIMESTAMP",
        "ALTER TABLE t RENAME s.a TO z",
        "ALTER TABLE t ADD COLUMN s.a INT DEFAULT 7",
        "ALTER TABLE t ADD COLUMN note VARCHAR DEFAULT 'old'",
        "COMMIT");

    LongStream.of(1, 4, 6, 7).forEach(snapshot -> assertEnginesAgree("t", snapshot));
    assertFeedsAgree("main", "t", 0, 7);
    assertRows("SELECT count(*) FROM t", "59");
    assertRows(
        "SELECT id, s.a, s.z FROM t WHERE note = 'old' AND id IN (2, 42)",
        "2.00|7|2",
        "42.00|null|null");
  }

  @Test
  @Tag("slow")
  void aLargeFileIsSplitAndItsPositionsHold() {
    embedded(
        "CALL lake.set_option('parquet_row_group_size', 10240)",
        "CREATE TABLE t AS SELECT i, md5(i::VARCHAR) AS s FROM range(60000) r(i)",
        "DELETE FROM t WHERE i % 3 = 0 OR i BETWEEN 10000 AND 21000");
    session.conf().set("spark.sql.files.maxPartitionBytes", 500_000);

    assertThat(session.table("t").rdd().getNumPartitions()).isGreaterThan(3);
    assertRows("SELECT count(s), sum(i), max(abs(i - rowid)) FROM t", "32666|1086326667|0");
    assertThat(rowsScanned("SELECT * FROM t WHERE i = 59999")).isBetween(1L, 10_240L);
  }

  @Test
  @Tag("slow")
  void eachRowGroupHasItsOwnDictionary() {
    spark(
        "CREATE TABLE t TBLPROPERTIES (parquet_row_group_size = 5000) AS SELECT id,"
            + " nullif(string(id div 20), '7') AS s FROM range(0, 12000, 1, 1)");

    assertRows(
        "SELECT count(s), count(DISTINCT s) FROM t WHERE s = CAST(CAST(floor(id / 20) AS INT) AS"
            + " STRING)",
        "11980|599");
  }

  @Test
  @Tag("slow")
  void filtersJoinsAndCountsSpareTheFiles() throws IOException {
    embedded(
        "CREATE TABLE t (p INT, i INT)",
        "ALTER TABLE t SET PARTITIONED BY (p)",
        "INSERT INTO t SELECT i % 3, i FROM range(3000) r(i)",
        "CREATE TABLE names AS FROM (VALUES (1, 'one'), (2, 'two')) v(p, name)");
    for (Path file : storedFiles()) {
      if (!file.toString().contains("p=1")) {
        Files.delete(file);
      }
    }

    session.conf().set("spark.sql.cbo.enabled", true);

    assertThat(spark("SELECT count(*) FROM t")).containsExactly("3000");
    assertThat(spark("SELECT count(i) FROM t WHERE p IN (1, 5, NULL)")).containsExactly("1000");
    assertThat(spark("SELECT count(i) FROM t JOIN names USING (p) WHERE name LIKE '%ne'"))
        .containsExactly("1000");
    assertThat(
            session
                .sql("SELECT * FROM t WHERE p = 1")
                .queryExecution()
                .optimizedPlan()
                .collectLeaves()
                .head()
                .stats()
                .rowCount()
                .get()
                .longValue())
        .isEqualTo(1000);
    assertRefused("SELECT sum(i) FROM t", "p=");
  }

  @Test
  @Tag("slow")
  void addedFilesAreReadByNameAndFromTheirPaths() throws IOException {
    Path folder = Files.createDirectories(directory.resolve("outside/region=north"));
    embedded(
        "CREATE TABLE t (id BIGINT, pos STRUCT(x INT, y BIGINT), tags VARCHAR[], region VARCHAR,"
            + " extra INT)",
        "COPY (SELECT ['a', NULL] AS TAGS, {y: 2, x: 1} AS pos, 5 AS id) TO '%s/a.parquet'"
            .formatted(folder),
        "CALL ducklake_add_data_files('lake', 't', '%s/a.parquet', allow_missing => true)"
            .formatted(folder));
    session.conf().set("spark.sql.parquet.writeLegacyFormat", true);
    session
        .sql("SELECT 6L AS id, array('b', 'c') AS tags, 3 AS extra")
        .write()
        .parquet(directory + "/legacy");
    embedded(
        "CALL ducklake_add_data_files('lake', 't', '%s/legacy/*.parquet', allow_missing => true)"
            .formatted(directory),
        "ALTER TABLE t RENAME pos.x TO w",
        "ALTER TABLE t RENAME id TO k");

    assertEnginesAgree("t");
    assertThat(spark("SELECT k, pos.w, tags[0], region FROM t WHERE region = 'north' OR extra = 3"))
        .containsExactly("5|1|a|north", "6|null|b|null");
  }

  @Test
  @Tag("slow")
  void aStructWhoseStoredFieldsAreAllGoneIsStillNullOrNot() {
    embedded(
        "CREATE TABLE t AS SELECT CASE WHEN i = 0 THEN {old: uuid()} END AS s FROM range(20) r(i)",
        "ALTER TABLE t ADD COLUMN s.fresh INT DEFAULT 1",
        "ALTER TABLE t DROP COLUMN s.old");

    assertRows("SELECT count(s), sum(s.fresh) FROM t", "1|1");
  }

  @Test
  @Tag("slow")
  void timeTravelGoesByVersionOrTimeAndAFrameSeesNewRows() {
    spark("CREATE TABLE t AS SELECT 1 AS i");
    Dataset<Row> frame = session.table("t");
    String time = spark("SELECT string(max(snapshot_time)) FROM system.snapshots").get(0);
    embedded("INSERT INTO t VALUES (2)");

    assertThat(spark("SELECT i FROM t TIMESTAMP AS OF '%s'".formatted(time))).containsExactly("1");
    assertThat(frame.count()).isEqualTo(2);
    assertRefused("SELECT * FROM t VERSION AS OF 99", "No snapshot found at version 99");
    assertRefused("SELECT * FROM t VERSION AS OF 'tag'", "id of a snapshot");

    spark("CACHE TABLE t", "CREATE TABLE other (i INT)");
    assertThat(session.table("t").queryExecution().withCachedData().toString())
        .contains("InMemoryRelation");
    assertThat(spark("INSERT INTO t VALUES (3)", "SELECT sum(i) FROM t")).containsExactly("6");
    spark("UNCACHE TABLE t");
  }

  @Test
  @Tag("slow")
  void aDamagedFileIsNamed() throws IOException {
    spark("CREATE TABLE t AS SELECT * FROM range(0, 100, 1, 1)");
    Path file = storedFiles().get(0);
    byte[] bytes = Files.readAllBytes(file);
    bytes[60] ^= 1;
    Files.write(file, bytes);

    assertRefused("SELECT sum(id) FROM t", file.toString());
  }

  private long rowsScanned(String query) {
    Dataset<Row> rows = session.sql(query);
    rows.collectAsList();
    SparkPlan scan = rows.queryExecution().executedPlan().collectLeaves().head();
    return scan.metrics().apply("numOutputRows").value();
  }
}
