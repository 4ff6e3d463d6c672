package dev.pintail.sql.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pintail.testkit.TestCatalog;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A table may have more inlined bytes than a reader has heap, whoever has written them. */
@Tag("slow")
class SmallHeapTest {
  @ParameterizedTest
  @EnumSource(TestCatalog.class)
  @Timeout(180)
  void inlinedRowsAreReadChangedAndFlushed(TestCatalog catalog, @TempDir Path directory)
      throws Exception {
    String lake = "ducklake:" + catalog.newLocation(directory);
    try (Connection connection = DriverManager.getConnection("jdbc:pintail:");
        Statement statement = connection.createStatement()) {
      statement.execute(
          "ATTACH '%s' AS lake (DATA_PATH '%s', DATA_INLINING_ROW_LIMIT 500); USE lake"
              .formatted(lake, directory.resolve("data")));
      statement.execute("CREATE TABLE t (n BIGINT, s VARCHAR)");
      for (int first = 0; first < 2_500; first += 500) {
        statement.execute(
            "INSERT INTO t SELECT i, repeat(chr(97 + i::INT %% 26), 30000) FROM range(%s, %s) r(i)"
                .formatted(first, first + 500));
      }
    }
    String summary =
        "SELECT concat_ws(' ', count(*), sum(n), sum(strlen(s)), count(*) FILTER (filename LIKE"
            + " '%.parquet')) FROM t";

    Process process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx64m",
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-cp",
                System.getProperty("java.class.path"),
                SmallHeapTest.class.getName(),
                "jdbc:pintail:" + lake,
                summary,
                "ALTER TABLE t ADD COLUMN extra INT DEFAULT 1",
                "DELETE FROM t WHERE n IN (1, 2499)",
                summary,
                "CALL ducklake_flush_inlined_data('lake')",
                summary,
                summary + " AT (VERSION => 6)")
            .redirectErrorStream(true)
            .start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);

    assertThat(output.lines())
        .as(output)
        .containsSubsequence(
            "2500 3123750 75000000 0",
            "2498 3121250 74940000 0",
            "2498 3121250 74940000 2498",
            "2500 3123750 75000000 2500");
    assertThat(process.waitFor()).isZero();
  }

  /** Runs statements on a lake, and prints the first value that each gives. */
  public static void main(String[] args) throws SQLException {
    try (Connection connection = DriverManager.getConnection(args[0]);
        Statement statement = connection.createStatement()) {
      for (String sql : List.of(args).subList(1, args.length)) {
        if (statement.execute(sql) && statement.getResultSet().next()) {
          System.out.println(statement.getResultSet().getString(1));
        }
      }
    }
  }
}
