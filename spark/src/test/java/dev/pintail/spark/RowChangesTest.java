package dev.pintail.spark;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** DELETE, UPDATE and MERGE. */
class RowChangesTest extends SparkOnLake {

  @Test
  void changesKeepRowIdsAndRewriteNoFile() {
    session.conf().set("spark.sql.codegen.wholeStage", true);
    spark(
        "CREATE TABLE t PARTITIONED BY (bucket(2, id)) AS SELECT id, 'old' AS s FROM range(100)",
        "INSERT INTO t VALUES (100, 'old'), (101, 'old')");
    List<Path> files = storedFiles();
    List<String> ids = embedded("SELECT id, rowid FROM t WHERE id >= 40");

    spark(
        "DELETE FROM t WHERE id < 40",
        "UPDATE t SET s = 'updated' WHERE id IN (41, 100)",
        "MERGE INTO t USING (SELECT id FROM range(41, 130)) source ON t.id = source.id WHEN MATCHED"
            + " AND t.id > 60 THEN UPDATE SET s = s || '!' WHEN NOT MATCHED THEN INSERT (id, s)"
            + " VALUES (source.id, 'new')");

    assertRows(
        "SELECT s, count(*) FROM t GROUP BY s",
        "old|20",
        "old!|40",
        "updated|1",
        "updated!|1",
        "new|28");
    assertThat(spark("SELECT id, rowid FROM t WHERE s <> 'new'")).isEqualTo(ids);
    assertThat(storedFiles()).containsAll(files);
    assertThat(snapshot()).isEqualTo(5);
    assertFeedsAgree("main", "t", 0, 5);
  }

  @Test
  @Tag("slow")
  void everyClauseOfMergeWorks() {
    spark(
        "CREATE TABLE t PARTITIONED BY (rowid) TBLPROPERTIES (sorted_by = 'id') AS SELECT id, 0 AS"
            + " rowid FROM range(30)",
        "MERGE INTO t USING (SELECT id FROM range(15)) s ON t.id = s.id WHEN MATCHED THEN DELETE");
    assertRefused(
        "MERGE INTO t USING (SELECT 20 AS id FROM range(2)) s ON t.id = s.id WHEN MATCHED THEN"
            + " UPDATE SET rowid = 1",
        "MERGE_CARDINALITY_VIOLATION");
    spark(
        "MERGE WITH SCHEMA EVOLUTION INTO t USING (SELECT 20L AS id, 5 AS rowid, 'x' AS extra) s ON"
            + " t.id = s.id WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED BY SOURCE AND id > 16"
            + " THEN DELETE");

    assertRows("SELECT * FROM t", "15|0|null", "16|0|null", "20|5|x");
    spark("DELETE FROM t");
    assertRows("SELECT count(*) FROM t", "0");
  }
}
