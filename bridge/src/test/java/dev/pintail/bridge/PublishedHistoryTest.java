package dev.pintail.bridge;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pintail.bridge.internal.view.Format;
import dev.pintail.testkit.history.WatchedHistory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * The model test's histories, published as they go and imported again with all their versions.
 * {@code -Dhistory.first} and {@code -Dhistory.seeds} choose the seeds.
 */
class PublishedHistoryTest {
  @RegisterExtension final TestLake lake = new TestLake();

  static LongStream seeds() {
    long first = Long.getLong("history.first", 0);
    return LongStream.range(first, first + Long.getLong("history.seeds", 1));
  }

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("seeds")
  void theNewestVersionSurvivesEveryStep(long seed) throws IOException {
    Path directory = Files.createDirectory(lake.directory.resolve("history"));
    Map<String, List<String>> newest = new TreeMap<>();
    AtomicInteger steps = new AtomicInteger();
    WatchedHistory.run(
        directory,
        seed,
        () -> {
          if (steps.getAndIncrement() == 0) {
            lake.use("history/lake.db", directory + "/data/");
          }
          // In the steps between, maintenance may replace and delete what was published.
          if (steps.get() % 5 == 0) {
            newest.forEach(
                (location, rows) ->
                    assertThat(lake.readBack(location)).as(location).isEqualTo(rows));
            newest.clear();
            for (String table : lake.rows("SELECT table_name FROM lake.table_info()")) {
              Stream.of(Format.values())
                  .forEach(
                      format ->
                          newest.put(lake.publish(table, format), lake.rows("FROM " + table)));
            }
          }
        });
    assertThat(newest).isNotEmpty();
    newest.forEach(
        (location, rows) -> {
          lake.run(
              "CALL ducklake_import('other', '%s', table_name => 'whole')".formatted(location));
          assertThat(lake.rows("FROM other.whole")).as(location).isEqualTo(rows);
          lake.run("DROP TABLE other.whole");
        });
  }
}
