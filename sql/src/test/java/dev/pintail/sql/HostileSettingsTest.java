package dev.pintail.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pintail.model.LakeException;
import dev.pintail.testkit.TestCatalog;
import dev.pintail.testkit.history.Hostility;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The same work stores and gives the same values, whatever a session has set. */
class HostileSettingsTest {
  private static final String VALUES =
      """
      SELECT k, s COLLATE "binary", epoch_us(z), hex(b), CAST(d AS VARCHAR), CAST(i AS VARCHAR), epoch_us(n.z), n.l,
        CAST(v AS VARCHAR), st_astext(g), epoch_us(added) FROM t ORDER BY k ASC\
      """;

  /** No expression here depends on a setting. */
  private static final String SCRIPT =
      """
      CREATE TABLE t (k INT, s VARCHAR, z TIMESTAMPTZ, b BLOB, d DOUBLE, i INTERVAL, n STRUCT(z TIMESTAMPTZ, l VARCHAR[]), v VARIANT, g GEOMETRY);
      ALTER TABLE t SET PARTITIONED BY (s, year(z), bucket(2, k));
      INSERT INTO t SELECT k, ['a', 'A', 'á', 'B'][k % 4 + 1], make_timestamptz(1609455600000000 + k * 600000000), from_hex('ff00'), k * 1e300, INTERVAL 25 HOUR,
        {z: make_timestamptz(k), l: ['a', 'A']}, k::VARIANT, 'POINT (1 2)' FROM range(24) r(k);
      INSERT INTO t (k, s, z, b, d, n, v, g) VALUES (100, 'a', '2020-06-01 00:00:00+00', '\\xFF', 'nan', {z: '1500-06-01 00:00:00+00', l: []}, 'x', 'POINT (3 4)');
      INSERT INTO t (k, s, z) VALUES (101, 'A', '2020-12-31 23:30:00+00');
      ALTER TABLE t ADD COLUMN added TIMESTAMPTZ DEFAULT '2020-01-01 00:00:00+00';
      {values};
      SELECT k FROM t WHERE z >= '2020-12-31 23:30:00+00' AND k < 5 ORDER BY k ASC;
      UPDATE t SET s = 'A' WHERE k IN (0, 100);
      DELETE FROM t WHERE k = 7;
      SELECT k, change_type FROM lake.diff('t', 7, 10) ORDER BY k ASC, change_type ASC;
      SELECT k, change_type FROM lake.table_changes('t', 9, 10) ORDER BY k ASC, change_type ASC;
      SELECT count(*) > 0 FROM lake.restore_table('t', version => 8);
      SELECT count(*) > 0 FROM ducklake_flush_inlined_data('lake');
      SELECT count(*) >= 0 FROM ducklake_merge_adjacent_files('lake');
      {values};
      SELECT DISTINCT partition_key_index, hex(partition_value) FROM __ducklake_metadata_lake.ducklake_file_partition_value ORDER BY 1 ASC, 2 ASC;
      SELECT column_id, min_value, max_value FROM __ducklake_metadata_lake.ducklake_table_column_stats ORDER BY 1 ASC;
      INSERT INTO sorted SELECT ['b', 'B', 'a', 'A'][k % 4 + 1], k // 4 FROM range(16) r(k);
      INSERT INTO sorted VALUES ('a', 50), ('B', 50), ('z', 49);
      SELECT s, k FROM sorted ORDER BY rowid ASC;
      CREATE TABLE keyed (name VARCHAR, n INT);
      INSERT INTO keyed VALUES ('a', 1);
      SELECT count(*) FROM lake.load('keyed', '{csv}', key => ['name']);
      SELECT name, n FROM keyed ORDER BY n ASC;
      CREATE TABLE "é" (one INT);
      CREATE TABLE "e" (two INT);
      CREATE TABLE "Z" (three INT);
      SHOW TABLES;
      DESCRIBE e;
      SELECT count(*) FROM lake.verify();
      """;

  @Test
  void noSettingReachesOurOwnSql(@TempDir Path directory) throws IOException {
    Path csv = Files.writeString(directory.resolve("keys.csv"), "name,n\nA,2\nb,3\nB,4\n");
    List<String> script =
        List.of(SCRIPT.replace("{values}", VALUES).replace("{csv}", csv.toString()).split(";\n"));
    List<String> expected = transcript(List.of(), script);
    assertThat(expected).noneMatch(outcome -> outcome.startsWith("failed"));

    List<String> settings =
        Stream.concat(
                Hostility.SETTINGS.stream(),
                Stream.of(
                    "SET default_collation = 'nocase.noaccent'",
                    "PRAGMA disable_optimizer",
                    // It would change the ids that the user's rows get.
                    "RESET preserve_insertion_order"))
            .toList();
    List<String> actual = transcript(settings, script);
    SoftAssertions.assertSoftly(
        softly -> {
          for (int i = 0; i < script.size(); i++) {
            softly.assertThat(actual.get(i)).as(script.get(i)).isEqualTo(expected.get(i));
          }
        });
  }

  @Test
  void filesAreStillSkippedWhateverExplainShows() throws IOException {
    try (ScratchLake lake = new ScratchLake(TestCatalog.SQLITE)) {
      lake.run(
          "CREATE TABLE lake.t AS FROM range(20) r(k)", "INSERT INTO lake.t FROM range(100, 120)");
      Files.delete(Path.of(lake.dataFiles("t").get(0)));
      lake.run("SET explain_output = 'optimized_only'", "PRAGMA disable_optimizer");
      assertThat(lake.rows("SELECT sum(k) FROM lake.t WHERE k > 100 + 17"))
          .containsExactly(List.of("237"));
      assertThat(lake.rows("EXPLAIN SELECT 1").get(0).get(0)).isEqualTo("logical_opt");
    }
  }

  @Test
  void aLargeSortedWriteKeepsItsRowsWithoutInsertionOrder() {
    try (ScratchLake lake = new ScratchLake(TestCatalog.SQLITE)) {
      lake.run(
          "SET threads = 4",
          "SET preserve_insertion_order = false",
          "CALL lake.set_option('target_file_size', '100KB')",
          "CALL lake.set_option('parquet_row_group_size', 2048)",
          "CREATE TABLE lake.t (k BIGINT)",
          "ALTER TABLE lake.t SET SORTED BY (k)",
          "INSERT INTO lake.t FROM range(200000)");
      assertThat(lake.dataFiles("t")).hasSizeGreaterThan(3);
      assertThat(lake.rows("SELECT count(DISTINCT k), count_if(k = rowid) FROM lake.t"))
          .containsExactly(List.of("200000", "200000"));
    }
  }

  private static List<String> transcript(List<String> settings, List<String> script) {
    try (ScratchLake lake = new ScratchLake(TestCatalog.SQLITE)) {
      lake.run(
          "USE lake",
          "CREATE TABLE sorted (s VARCHAR, k INT)",
          "ALTER TABLE sorted SET SORTED BY (k / 100, s)");
      settings.forEach(lake::run);
      List<String> outcomes = new ArrayList<>();
      for (String sql : script) {
        try {
          if (Stream.of("SELECT", "SHOW", "DESCRIBE").anyMatch(sql::startsWith)) {
            outcomes.add(lake.rows(sql).toString());
          } else {
            lake.run(sql);
            outcomes.add("done");
          }
        } catch (LakeException e) {
          outcomes.add("failed: " + e.getMessage());
        }
      }
      return outcomes;
    }
  }
}
