package dev.pintail.spark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pintail.model.TableName;
import dev.pintail.procedure.Procedures;
import dev.pintail.spark.internal.lake.SparkLake;
import dev.pintail.spark.internal.procedure.LakeProcedure;
import dev.pintail.transaction.Transaction;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Spark's changes conflict with a rival's only if they share a row. */
@Tag("slow")
class RivalsTest extends WithRival {
  private static final String CREATE =
      "CREATE TABLE t AS SELECT range AS id, 0::BIGINT AS n FROM range(100)";

  @Test
  void anUpdateDependsOnTheRowsOfItsFilter() {
    embedded(CREATE);
    List<Path> files = storedFiles();
    String update = "UPDATE t SET n = paused(n) + 1 WHERE id < 30";
    assertConflicts(update, "DELETE FROM t WHERE id = 5");
    assertThat(storedFiles()).isEqualTo(files);
    assertCommits(update, "DELETE FROM t WHERE id >= 70", "INSERT INTO t VALUES (5, 0)");
    assertConflicts(
        "DELETE FROM t WHERE id < 30 AND paused(n) = 1",
        "UPDATE t SET id = id - 30 WHERE id >= 55");
    assertRows("SELECT count(*), sum(n) FROM t", "70|29");
  }

  @Test
  void aMergeDependsOnTheKeysOfItsSource() {
    embedded(CREATE, "CREATE TABLE s AS SELECT unnest([1, 200])::BIGINT AS id");
    String merge =
        "MERGE INTO t USING %s ON t.id = s.id WHEN MATCHED THEN UPDATE SET n = paused(n) + 1 WHEN"
            + " NOT MATCHED THEN INSERT (id, n) VALUES (s.id, 1)";
    assertConflicts(merge.formatted("s"), "UPDATE t SET id = 200 WHERE id = 99");
    assertCommits(merge.formatted("s"), "UPDATE t SET n = 10 WHERE id = 2");
    assertCommits(
        merge.formatted("(SELECT * FROM VALUES (1L), (300L) AS v(id)) s"),
        "DELETE FROM t WHERE id = 3");
    assertConflicts(
        merge.formatted("s") + " WHEN NOT MATCHED BY SOURCE AND n = 7 THEN DELETE",
        "UPDATE t SET n = 7 WHERE id = 4");
    assertConflicts(
        merge.formatted("(SELECT id + int(rand()) AS id FROM s) s"), "DELETE FROM t WHERE id = 5");
    assertRows("SELECT * FROM t WHERE n > 0", "1|2", "2|10", "4|7", "200|1", "300|1");
  }

  @Test
  void aDynamicOverwriteDependsOnItsPartitions() {
    session.conf().set("spark.sql.sources.partitionOverwriteMode", "dynamic");
    spark("CREATE TABLE t (p INT, ts TIMESTAMP, n BIGINT) PARTITIONED BY (p, days(ts))");
    embedded(
        "INSERT INTO t SELECT p, TIMESTAMPTZ '2024-02-29' + to_hours(h), 0 FROM (VALUES (1), (2),"
            + " (NULL)) a(p), range(48) b(h)");
    String overwrite =
        "INSERT OVERWRITE t SELECT p, timestamp(ts), paused(n) FROM VALUES (1, '2024-02-29', 1L),"
            + " (2, '2024-03-01', 1L) AS v(p, ts, n)";
    assertCommits(
        overwrite, "UPDATE t SET n = 2 WHERE p IS NULL OR (p = 1) = (ts >= '2024-03-01')");
    assertConflicts(
        overwrite, "INSERT INTO t SELECT 1, '2024-02-29 23:59:59.999999', 3 FROM t LIMIT 1");
    assertRows("SELECT n, count(*) FROM t GROUP BY n", "1|2", "2|96", "3|1");
  }

  @Test
  void rowsAreFollowedThroughFlushMergeAndRewrite() {
    String added = directory.resolve("added.parquet").toString();
    embedded(
        CREATE,
        "COPY (SELECT 0::BIGINT AS n, range AS id FROM range(100, 150)) TO '%s'".formatted(added),
        "CALL ducklake_add_data_files('lake', 't', '%s')".formatted(added),
        "INSERT INTO t VALUES (150, 0)",
        "INSERT INTO t VALUES (151, 0), (152, 0)");
    String update = "UPDATE t SET n = paused(n) + 1 WHERE id BETWEEN 80 AND 120 OR id = 151";
    assertCommits(
        update,
        "CALL ducklake_flush_inlined_data('lake')",
        "CALL ducklake_merge_adjacent_files('lake')");
    assertCommits(
        update,
        "UPDATE t SET n = 100 WHERE id < 20",
        "CALL ducklake_rewrite_data_files('lake', delete_threshold => 0.01)");
    assertRows(
        "SELECT n, count(*), count(DISTINCT id) FROM t GROUP BY n",
        "0|91|91",
        "2|42|42",
        "100|20|20");
    assertEnginesAgree("t");
  }

  @Test
  void rowsOfEveryTypeAreComparedWhenIdsLeaveDoubt() {
    embedded("CREATE TABLE t " + TypesTest.COLUMNS, "INSERT INTO t VALUES " + TypesTest.ROWS);
    embedded("INSERT INTO t SELECT t.* REPLACE (range AS i64) FROM t, range(10, 20)");
    String[] rival = {
      "UPDATE t SET i32 = 0 WHERE i64 = 19",
      "CALL ducklake_flush_inlined_data('lake')",
      "CALL ducklake_rewrite_data_files('lake', delete_threshold => 0.01)"
    };
    assertCommits("DELETE FROM t WHERE i64 < 12 AND paused(i64) < 12", rival);
    assertRows("SELECT count(*), min(i64) FROM t", "16|12");

    embedded(
        "CREATE OR REPLACE TABLE t AS SELECT range AS i64, 1 AS i32, {a: range}::VARIANT AS v, {b:"
            + " [range]} AS s FROM range(20)");
    assertCommits("DELETE FROM t WHERE v IS NOT NULL AND i64 < 12 AND paused(i64) < 12", rival);
    assertRows("SELECT count(*), min(i64) FROM t", "8|12");
  }

  @Test
  void maintenanceCarriesDeletesOver() {
    embedded(
        CREATE,
        "INSERT INTO t SELECT range, 0 FROM range(100, 200)",
        "INSERT INTO t VALUES (200, 0), (201, 0)");
    maintain("flush_inlined_data", "DELETE FROM t WHERE id = 200");
    maintain("merge_adjacent_files", "DELETE FROM t WHERE id BETWEEN 80 AND 119");
    maintain("rewrite_data_files", "DELETE FROM t WHERE id < 20");
    assertRows("SELECT count(*), count(DISTINCT id), min(id), max(id) FROM t", "141|141|20|201");
    assertEnginesAgree("t");
  }

  /** Runs a procedure in a transaction that has begun before the rival's. */
  private void maintain(String procedure, String rival) {
    SparkLake lake =
        new SparkLake("lake", new CaseInsensitiveStringMap(Map.of("metadata-path", location)));
    List<Transaction> begun = new ArrayList<>();
    Supplier<Transaction> begin =
        () -> {
          Transaction transaction = lake.begin();
          transaction.layout(transaction.table(new TableName("main", "t")));
          if (begun.isEmpty()) {
            embedded(rival);
          }
          begun.add(transaction);
          return transaction;
        };
    Map<String, Double> arguments = Map.of("delete_threshold", 0.01);
    assertThat(new LakeProcedure(lake, Procedures.get(procedure)).run(begin, arguments).rows())
        .as(procedure)
        .isNotEmpty();
    assertThat(begun).as("tries of %s", procedure).hasSize(1);
  }
}
