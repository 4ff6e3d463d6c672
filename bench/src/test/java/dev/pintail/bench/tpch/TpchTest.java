package dev.pintail.bench.tpch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pintail.bench.harness.Database;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TpchTest {
  @Test
  void lakeAnswersAsPlainTablesDoThroughChangesAndCompaction(@TempDir Path folder)
      throws Exception {
    TpchData data = TpchGenerator.fill(folder.resolve("source"), 0.01);
    String url = "jdbc:pintail:ducklake:sqlite:" + folder.resolve("lake.sqlite");
    try (Database lake = new Database(DriverManager.getConnection(url))) {
      TpchCheck.run(lake, data, TpchQueries.read());
    }
  }

  @Test
  void answersMayDifferOnlyInOrderAndRounding() {
    Answers expected = answers("1000000.01", "EGYPT");

    assertThat(expected.differences(answers("EGYPT", "1000000.0100000001"))).isEmpty();
    assertThat(expected.differences(answers("1000000.02", "EGYPT"))).containsExactly(1);
    assertThat(expected.differences(answers("1000000.01", "PERU"))).containsExactly(1);
    assertThat(expected.differences(answers("1000000.01"))).containsExactly(1);
  }

  private static Answers answers(String... column) {
    return new Answers(List.of(List.of(column).stream().map(List::of).toList()));
  }
}
