package dev.pintail.contract;

import static dev.pintail.contract.TestLake.fails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeOption;
import dev.pintail.scan.History;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Time travel, expiry and cleanup go by the lake's clock. */
class TimeContractTest extends OnNewLake {
  private static final Duration DAY = Duration.ofDays(1);

  @Test
  void aMomentShowsTheSnapshotThatWasCurrentThen() {
    for (int key = 1; key <= 3; key++) {
      test.pass(DAY);
      test.insert(key);
    }
    History history = test.lake.history();
    assertThat(history.at(test.newest()).snapshot().time())
        .isEqualTo(TestLake.START.plus(DAY.multipliedBy(3)));
    Instant second = TestLake.START.plus(DAY.multipliedBy(2));
    assertThat(test.keys(history.at(second))).containsExactly(1, 2);
    assertThat(test.keys(history.at(second.minusNanos(1_000)))).containsExactly(1);
    fails(
        () -> history.at(TestLake.START.minusSeconds(1)),
        ErrorCode.SNAPSHOT_NOT_FOUND,
        "No snapshot found");
  }

  @Test
  void retentionKeepsEveryMomentOfItsSpan() {
    test.commit(transaction -> transaction.setOption(LakeOption.EXPIRE_OLDER_THAN, "7 days"));
    long replaced = test.insert(1);
    test.pass(DAY);
    long currentAtCutoff = test.insert(2);
    test.pass(DAY.multipliedBy(30));
    long newest = test.insert(3);

    test.call("checkpoint");

    assertThat(test.lake.history().has(replaced)).isFalse();
    assertThat(test.keysAt(currentAtCutoff)).containsExactly(1, 2);
    assertThat(test.keysAt(newest)).containsExactly(1, 2, 3);
  }

  @Test
  void withoutRetentionNothingExpires() {
    long first = test.insert(1);
    test.delete(1);
    test.pass(DAY.multipliedBy(10_000));
    test.call("checkpoint");
    test.call("maintain");
    assertThat(test.keysAt(first)).containsExactly(1);
  }

  @Test
  void aReplacedFileIsDeletedOnlyAfterTwoDays() {
    test.insert(1, 2, 3);
    long both = test.insert(4, 5, 6);
    List<Path> replaced = test.files();
    test.call("merge_adjacent_files");

    test.pass(DAY.multipliedBy(2).minusSeconds(1));
    assertThat(test.call("cleanup_old_files")).isEmpty();
    test.pass(Duration.ofSeconds(2));
    assertThat(test.call("cleanup_old_files", Map.of("dry_run", true))).hasSize(2);
    assertThat(test.files()).containsAll(replaced);
    assertThat(test.call("cleanup_old_files")).hasSize(2);

    assertThat(test.files()).hasSize(1).doesNotContainAnyElementsOf(replaced);
    assertThat(test.keysAt(both - 1)).containsExactly(1, 2, 3);
  }

  @Test
  void aDroppedTablesFilesStayUntilItsLastSnapshotExpires() {
    long filled = test.insert(1, 2, 3);
    test.commit(transaction -> transaction.objects().drop(transaction.table(test.name)));
    test.call("cleanup_old_files", Map.of("cleanup_all", true));
    assertThat(test.keysAt(filled)).containsExactly(1, 2, 3);

    test.call("expire_snapshots", Map.of("older_than", TestLake.START.plusSeconds(1)));
    test.call("cleanup_old_files", Map.of("cleanup_all", true));

    assertThat(test.files()).isEmpty();
    fails(() -> test.keysAt(filled), ErrorCode.SNAPSHOT_NOT_FOUND, Long.toString(filled));
  }
}
