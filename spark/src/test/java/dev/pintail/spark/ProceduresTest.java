package dev.pintail.spark;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Spark and SQL run the same procedures, so they must give the same answers. */
class ProceduresTest extends SparkOnLake {
  @Test
  void listingsAgreeWithSql() {
    embedded(
        "CREATE TABLE data (id BIGINT NOT NULL); CREATE TABLE other AS SELECT 1 AS x",
        "INSERT INTO data FROM range(20); INSERT INTO data FROM range(20, 40)",
        "CALL merge_adjacent_files(); UPDATE data SET id = -id WHERE id < 15");

    assertThat(
            spark(
                "SELECT snapshot_id, key, concat_ws(',', value) FROM system.snapshots, LATERAL"
                    + " explode(changes)"))
        .contains("1|tables_created|main.\"data\"")
        .isEqualTo(
            embedded(
                "SELECT snapshot_id, key, array_to_string(value, ',') FROM (SELECT snapshot_id,"
                    + " unnest(map_entries(changes), max_depth := 2) FROM snapshots())"));
    assertThat(spark("SELECT snapshot_id FROM data.snapshots"))
        .containsExactly("1", "3", "4", "5", "6")
        .isEqualTo(embedded("SELECT snapshot_id FROM snapshots('data')"));
    assertThat(spark("SELECT * FROM data.files"))
        .hasSize(2)
        .isEqualTo(embedded("FROM list_data_files('data')"));
    for (String call :
        List.of("table_info()", "current_snapshot()", "options()", "advice()", "verify()")) {
      assertThat(spark("CALL system." + call)).as(call).isEqualTo(embedded("FROM " + call));
    }
    assertThat(spark("CALL system.log('data', after => 2)"))
        .hasSize(4)
        .anyMatch(entry -> entry.contains("15 rows updated"));
    assertThat(spark("CALL system.log(max_count => 1, until => 4)"))
        .singleElement()
        .asString()
        .contains("20 rows inserted");
    assertThat(spark("CALL system.log(after => current_timestamp())")).isEmpty();
  }

  @Test
  @Tag("slow")
  void aDamagedTableIsFoundAndDoesNotStopTheOthers() throws IOException {
    embedded(
        "CREATE TABLE a (k INT); CREATE TABLE b (k INT);"
            + "INSERT INTO a FROM range(20); INSERT INTO b FROM range(20);".repeat(5));
    Files.delete(storedFiles().get(0));

    assertThat(spark("CALL system.verify()")).hasSize(1).isEqualTo(embedded("FROM verify()"));
    assertRefused("CALL system.maintain()", "Cannot maintain \"main.a\"");
    assertThat(embedded("SELECT table_name, data_files FROM health()"))
        .containsExactly("a|5", "b|1");
    assertThat(spark("CALL system.health()")).hasSize(2);
    assertThat(spark("CALL system.list_files('main.b')")).hasSize(1);
    assertRefused("CALL system.list_files()", "table must be given");
  }
}
