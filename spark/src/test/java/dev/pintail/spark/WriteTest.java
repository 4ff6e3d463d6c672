package dev.pintail.spark;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Appends and overwrites. */
class WriteTest extends SparkOnLake {
  @Test
  void aJobIsOneSnapshotAndSmallOnesAreInlined() {
    spark("CREATE TABLE t AS SELECT id FROM range(0, 100, 1, 3)");
    assertThat(snapshot()).isEqualTo(1);
    assertThat(storedFiles()).hasSize(3);

    spark("INSERT INTO t VALUES (100)", "INSERT INTO t SELECT id FROM range(101, 111, 1, 3)");
    assertThat(storedFiles()).hasSize(3);
    spark("INSERT INTO t SELECT id FROM range(111, 122, 1, 2)");
    assertThat(storedFiles()).hasSize(5);

    assertThat(snapshot()).isEqualTo(4);
    assertRows("SELECT count(DISTINCT rowid), sum(id) FROM t", "122|7381");
  }

  @Test
  void partitionsAreThoseOfTheEmbeddedEngine() {
    String rows =
        "SELECT i, ['a b/c=d', '', NULL][i % 3 + 1] AS s, TIMESTAMPTZ '2023-12-31 23:00:00+00' +"
            + " to_hours(i % 2) AS ts, i::DECIMAL(9, 2) AS d FROM range(24) r(i)";
    embedded(
        "CREATE TABLE theirs AS %s LIMIT 0".formatted(rows),
        "ALTER TABLE theirs SET PARTITIONED BY (s, year(ts), month(ts), day(ts), bucket(2, d))",
        "INSERT INTO theirs " + rows);
    session.conf().set("spark.sql.session.timeZone", "Asia/Tokyo");
    spark(
        "CREATE TABLE ours PARTITIONED BY (s, days(ts), bucket(2, d)) TBLPROPERTIES (sorted_by = 'i"
            + " DESC') AS SELECT * FROM theirs");

    String layout =
        "SELECT regexp_extract(filename, '/(s=.*)/', 1), list(i ORDER BY %s) FROM %s GROUP BY"
            + " filename";
    assertThat(embedded(layout.formatted("file_row_number", "ours")))
        .isEqualTo(embedded(layout.formatted("i DESC", "theirs")));
  }

  @Test
  @Tag("slow")
  void overwritesRemoveExactlyTheRowsTheyName() {
    spark(
        "CREATE TABLE t AS SELECT id AS i, int(id % 3) AS p FROM range(60)",
        "INSERT INTO t VALUES (60, 0), (61, 1), (62, NULL)",
        "ALTER TABLE t SET TBLPROPERTIES (partitioned_by = 'p')");
    String counts = "SELECT p, count(*) FROM t GROUP BY p";

    spark("INSERT OVERWRITE t PARTITION (p = 0) VALUES (100)");
    assertRows(counts, "0|1", "1|21", "2|20", "null|1");

    spark("INSERT INTO t REPLACE WHERE p IN (2, 7) AND i >= 30 VALUES (101, 2)");
    assertRows(counts, "0|1", "1|21", "2|11", "null|1");

    spark(
        "SET spark.sql.sources.partitionOverwriteMode = dynamic",
        "INSERT OVERWRITE t SELECT id, nullif(id % 2, 0) FROM range(30)");
    assertRows(counts, "0|1", "1|15", "2|11", "null|15");

    spark(
        "SET spark.sql.sources.partitionOverwriteMode = static",
        "INSERT OVERWRITE t SELECT * FROM t WHERE p = 0");
    assertRows(counts, "0|1");
    assertFeedsAgree("main", "t", 0, snapshot());

    spark("TRUNCATE TABLE t");
    assertRows(counts);
  }

  @Test
  @Tag("slow")
  void overwritingADayLeavesThatDayOfOtherMonths() throws Exception {
    spark(
        "CREATE TABLE t (day DATE, i INT) PARTITIONED BY (days(day))",
        "INSERT INTO t VALUES (DATE '2024-01-05', 1), (DATE '2024-02-05', 2)");
    session.sql("SELECT DATE '2024-02-05' AS day, 3 AS i").writeTo("t").overwritePartitions();
    assertRows("SELECT i FROM t", "1", "3");

    session
        .sql("SELECT DATE '2024-02-06' AS day, 4 AS i")
        .writeTo("t")
        .option("commitMessage", "fix")
        .overwrite(functions.col("i").equalTo(1));
    assertRows("SELECT i FROM t", "3", "4");
    assertThat(spark("SELECT max(commit_message) FROM t.snapshots")).containsExactly("fix");
  }

  @Test
  @Tag("slow")
  void aRetriedTaskDoublesNoRowAndAFailedJobLeavesNothing() {
    session
        .udf()
        .register(
            "flaky",
            (UDF1<Long, Long>)
                id -> failIf(id == 4_000 && TaskContext.get().attemptNumber() == 0, id),
            DataTypes.LongType);
    session
        .udf()
        .register("broken", (UDF1<Long, Long>) id -> failIf(id == 9_000, id), DataTypes.LongType);
    spark(
        "CREATE TABLE t TBLPROPERTIES (target_file_size = '8KB') AS SELECT flaky(id) AS id FROM"
            + " range(0, 10000, 1, 2)");
    List<Path> files = storedFiles();

    assertRefused("INSERT INTO t SELECT broken(id) FROM range(0, 10000, 1, 1)", "on purpose");
    assertRefused(
        "REPLACE TABLE t AS SELECT broken(id) AS other FROM range(0, 10000, 1, 1)", "on purpose");

    assertRows("SELECT count(id), count(DISTINCT id) FROM t", "10000|10000");
    assertThat(snapshot()).isEqualTo(1);
    assertThat(storedFiles())
        .isEqualTo(files)
        .hasSizeGreaterThan(2)
        .hasSameSizeAs(spark("SELECT * FROM t.files"));
  }

  @Test
  @Tag("slow")
  void theLakesOptionsShapeTheFiles() {
    spark(
        "CREATE TABLE t PARTITIONED BY (p) TBLPROPERTIES (parquet_row_group_size = 100,"
            + " hive_file_pattern = false) AS SELECT id, 1 AS p FROM range(250)");

    assertThat(storedFiles()).singleElement().asString().doesNotContain("p=");
    assertThat(
            embedded(
                "SELECT row_group_num_rows FROM parquet_metadata('%s') WHERE column_id = 0"
                    .formatted(storedFiles().get(0))))
        .containsExactly("100", "100", "50");

    spark("CALL system.set_option('require_commit_message', 'true')");
    assertRefused("INSERT INTO t SELECT * FROM t", "requires a commit message");
    assertThat(storedFiles()).hasSize(1);
    assertThat(
            spark(
                "SET spark.pintail.commit.message = why",
                "INSERT INTO t VALUES (1, 1)",
                "SELECT max(commit_message) FROM system.snapshots"))
        .containsExactly("why");
  }

  @Test
  @Tag("slow")
  void aValueThatTheCatalogCannotHoldGoesToAFile() {
    spark("CREATE TABLE t AS SELECT concat('a', char(0), 'b') AS s");

    assertRows("SELECT length(s) FROM t", "3");
  }

  private static long failIf(boolean fails, long id) {
    if (fails) {
      throw new IllegalStateException("on purpose");
    }
    return id;
  }
}
