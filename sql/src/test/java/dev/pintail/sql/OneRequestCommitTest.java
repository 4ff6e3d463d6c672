package dev.pintail.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pintail.Lake;
import dev.pintail.model.LakeException;
import dev.pintail.model.LakeOption;
import dev.pintail.model.TableName;
import dev.pintail.testkit.TestCatalog;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Commits that build on a guess must leave what those do that read under the lock. */
class OneRequestCommitTest {
  private static final String METADATA = "__ducklake_metadata_lake.";
  private static final List<String> OUTCOME =
      List.of(
          "FROM " + METADATA + "ducklake_table_column_stats ORDER BY ALL",
          "FROM " + METADATA + "ducklake_table_stats ORDER BY ALL",
          "SELECT * EXCLUDE (snapshot_time) FROM " + METADATA + "ducklake_snapshot ORDER BY ALL",
          "FROM " + METADATA + "ducklake_snapshot_changes ORDER BY ALL",
          "SELECT rowid, snapshot_id, CAST(c AS VARCHAR), CAST(l AS VARCHAR) FROM lake.t");

  @Test
  void rowsAndStatisticsAreThoseOfTheOrdinaryCommit() {
    Random random = new Random(1);
    try (ScratchLake server = new ScratchLake(TestCatalog.POSTGRES);
        ScratchLake ordinary = new ScratchLake(TestCatalog.POSTGRES)) {
      for (EdgeValues values : EdgeValues.values()) {
        String create =
            "CREATE OR REPLACE TABLE lake.t (c %1$s, l %1$s[])".formatted(values.firstType);
        server.run(create);
        ordinary.run(create);
        String first = "'" + values.texts.get(values.texts.size() / 2) + "'";
        for (int commit = 0; commit < 12; commit++) {
          List<String> rows = new ArrayList<>();
          for (int row = random.nextInt(3); row >= 0; row--) {
            String value =
                commit < 3
                    ? first
                    : random.nextInt(6) == 0
                        ? "NULL"
                        : "'" + values.texts.get(random.nextInt(values.texts.size())) + "'";
            rows.add(
                "(%s, [%s::%s])"
                    .formatted(value, commit % 2 == 0 ? first : value, values.firstType));
          }
          String insert = "INSERT INTO lake.t VALUES " + String.join(", ", rows);
          server.run(insert);
          // No guess follows a commit that has set an option.
          ordinary.run(
              "BEGIN", "CALL lake.set_option('parquet_compression', 'snappy')", insert, "COMMIT");
        }
        for (String query : OUTCOME) {
          assertThat(server.rows(query))
              .as("%s: %s", values, query)
              .isEqualTo(ordinary.rows(query));
        }
      }
      assertThat(
              server.rows(
                  "SELECT bool_and(later) FROM (SELECT snapshot_time >= lag(snapshot_time) OVER"
                      + " (ORDER BY snapshot_id) AS later FROM lake.snapshots())"))
          .containsExactly(List.of("true"));
    }
  }

  @Test
  void whatAnotherWriterHasChangedIsSeenAtOnce() {
    try (ScratchLake lake = new ScratchLake(TestCatalog.POSTGRES);
        Lake other = Lake.open(lake.location)) {
      lake.run("CREATE TABLE lake.t (n INTEGER)");
      appendFive(lake);
      other.transact(change -> change.alter(TableName.of("t")).renameColumn(List.of("n"), "m"));
      assertThatThrownBy(() -> lake.run("INSERT INTO lake.t (n) VALUES (1)"))
          .isInstanceOf(LakeException.class);

      appendFive(lake);
      other.transact(change -> change.setOption(LakeOption.DATA_INLINING_ROW_LIMIT, "0"));
      lake.run("INSERT INTO lake.t VALUES (1)");
      assertThat(lake.dataFiles("t")).hasSize(1);
      assertThat(lake.rows("SELECT count(DISTINCT rowid), count(*) FROM lake.t"))
          .containsExactly(List.of("11", "11"));
    }
  }

  @Test
  void aCommitMessageIsKept() {
    try (ScratchLake lake = new ScratchLake(TestCatalog.POSTGRES)) {
      lake.run("CREATE TABLE lake.t (n INTEGER)");
      appendFive(lake);
      lake.run(
          "BEGIN",
          "INSERT INTO lake.t VALUES (1)",
          "CALL lake.set_commit_message('loader', 'it''s {table}')",
          "COMMIT");
      assertThat(
              lake.rows(
                  "SELECT author, commit_message FROM lake.snapshots() WHERE author IS NOT NULL"))
          .containsExactly(List.of("loader", "it's {table}"));
    }
  }

  private static void appendFive(ScratchLake lake) {
    for (int n = 0; n < 5; n++) {
      lake.run("INSERT INTO lake.t VALUES (" + n + ")");
    }
  }
}
