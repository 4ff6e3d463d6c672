package dev.pintail.contract;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pintail.model.Filter;
import dev.pintail.model.file.InlinedRow;
import dev.pintail.scan.History;
import dev.pintail.scan.RowSelection;
import dev.pintail.testkit.TestCatalog;
import dev.pintail.transaction.Transaction;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Random commits and maintenance, after which every snapshot and the change feed read as they did.
 */
class HistoryContractTest {
  /** One version of a row. */
  private record Version(long rowId, List<Object> values) {
    static Set<Version> of(List<InlinedRow> rows) {
      Set<Version> versions =
          rows.stream().map(row -> new Version(row.rowId(), row.values())).collect(toSet());
      assertThat(versions).hasSameSizeAs(rows);
      return versions;
    }
  }

  private final Map<Integer, Integer> model = new TreeMap<>();
  private final Map<Object, Long> rowIds = new HashMap<>();
  private final NavigableMap<Long, Set<Version>> snapshots = new TreeMap<>();
  private int nextKey;

  @ParameterizedTest
  @CsvSource({"SQLITE, 1", "SQLITE, 2", "SQLITE, 3", "SQLITE, 4", "POSTGRES, 5", "DUCKDB, 6"})
  void maintenanceChangesNoSnapshot(TestCatalog catalog, long seed, @TempDir Path directory) {
    Random random = new Random(seed);
    try (TestLake test = new TestLake(catalog, directory)) {
      snapshots.put(test.newest(), Set.of());
      for (int step = 0; step < 40; step++) {
        switch (random.nextInt(10)) {
          case 0 -> test.call("flush_inlined_data");
          case 1 -> test.call("merge_adjacent_files");
          case 2 -> test.call("rewrite_data_files", Map.of("delete_threshold", 0.1));
          case 3 -> test.call("cleanup_old_files", Map.of("cleanup_all", true));
          default -> test.commit(transaction -> change(test, transaction, random));
        }
        remember(test);
      }
      test.reopen();
      snapshots.forEach(
          (id, rows) ->
              assertThat(Version.of(test.rows(test.lake.history().at(id))))
                  .as("snapshot %s", id)
                  .isEqualTo(rows));
      replayFeed(test);
      assertThat(test.call("verify")).isEmpty();
      assertThat(test.call("delete_orphaned_files", Map.of("cleanup_all", true))).isEmpty();
    }
  }

  private void change(TestLake test, Transaction transaction, Random random) {
    for (int statements = 1 + random.nextInt(3); statements > 0; statements--) {
      int count = 1 + random.nextInt(5);
      int[] keys =
          random.ints(count, 0, nextKey + 1).distinct().filter(model::containsKey).toArray();
      int kind = keys.length == 0 ? 0 : random.nextInt(4);
      if (kind < 2) {
        keys = IntStream.range(nextKey, nextKey + count).toArray();
        nextKey += count;
        test.insert(transaction, keys);
        IntStream.of(keys).forEach(key -> model.put(key, 0));
      } else if (kind == 2) {
        test.delete(transaction, keys);
        IntStream.of(keys).forEach(model::remove);
      } else {
        // An engine gives a row that is not committed yet a new id.
        keys = IntStream.of(keys).filter(rowIds::containsKey).toArray();
        test.update(transaction, keys);
        IntStream.of(keys).forEach(key -> model.merge(key, 1, Integer::sum));
      }
      requireModel(test.rows(transaction));
    }
  }

  private void remember(TestLake test) {
    List<InlinedRow> rows = test.rows(test.lake.latest());
    requireModel(rows);
    for (InlinedRow row : rows) {
      assertThat(row.rowId())
          .as("the id of %s", row.values())
          .isEqualTo(rowIds.computeIfAbsent(TestLake.keyOf(row), unused -> row.rowId()));
    }
    assertThat(rowIds.values()).doesNotHaveDuplicates();
    snapshots.put(test.newest(), Version.of(rows));
  }

  private void requireModel(List<InlinedRow> rows) {
    assertThat(rows)
        .map(row -> Map.entry(TestLake.keyOf(row), (int) row.values().get(1)))
        .containsExactlyInAnyOrderElementsOf(model.entrySet());
  }

  private void replayFeed(TestLake test) {
    History.Version newest = test.lake.history().at(test.newest());
    History.ChangeFeed feed = newest.changesSince(snapshots.firstKey(), newest.table(test.name));
    List<InlinedRow> inserted =
        test.engine.read(feed.plan(RowSelection.Kind.INSERTED, Filter.all()));
    List<InlinedRow> deleted = test.engine.read(feed.plan(RowSelection.Kind.DELETED, Filter.all()));
    Set<Version> rows = new HashSet<>();
    snapshots.forEach(
        (id, expected) -> {
          Set<Version> gone =
              Version.of(deleted.stream().filter(row -> row.begin() == id).toList());
          assertThat(gone).as("deleted by snapshot %s", id).isSubsetOf(rows);
          rows.removeAll(gone);
          rows.addAll(Version.of(inserted.stream().filter(row -> row.begin() == id).toList()));
          assertThat(rows).as("the feed up to snapshot %s", id).isEqualTo(expected);
        });
  }
}
