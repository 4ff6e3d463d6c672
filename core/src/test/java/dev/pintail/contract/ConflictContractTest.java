package dev.pintail.contract;

import static dev.pintail.contract.TestLake.fails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pintail.model.ColumnSpec;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.model.Table;
import dev.pintail.model.TableName;
import dev.pintail.model.Type;
import dev.pintail.transaction.Transaction;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Every pair of changes to one table, which both begin at the same snapshot. */
class ConflictContractTest extends OnNewLake {
  /**
   * A line for the change that commits second, with an X for each rival that it must not follow.
   * The rivals are in the same order.
   */
  private static final String CONFLICTS =
      """
      APPEND_ROW          . . . . . . . . . . . X X
      APPEND_FILE         . . . . . . . . . . . X X
      READ_AND_APPEND     . . X X X X X . . . . X X
      DELETE_INLINED_ROW  . . . X . . . . . . X X X
      DELETE_ONE_IN_FILE  . . . . X . . . . . X X X
      DELETE_MANY_IN_FILE . . . . . X . . . . X X X
      DELETE_IN_OTHER     . . . . . . X . . . X X X
      FLUSH               . . . . . . . X . . . . X
      MERGE               . . . . . . . . X . . . X
      REWRITE             . . . . . . . . . X X X X
      ADD_COLUMN          . . . . . . . . . . X X X
      SET_NOT_NULL        . . . . . . . . . . X X X
      DROP                . . . . . . . . . . . . X
      """;

  private static final List<Integer> KEYS =
      List.of(1, 10, 11, 12, 13, 14, 20, 21, 22, 23, 24, 33, 34);

  enum Step {
    APPEND_ROW,
    APPEND_FILE,
    READ_AND_APPEND,
    DELETE_INLINED_ROW,
    DELETE_ONE_IN_FILE,
    DELETE_MANY_IN_FILE,
    DELETE_IN_OTHER,
    FLUSH,
    MERGE,
    REWRITE,
    ADD_COLUMN,
    SET_NOT_NULL,
    DROP;

    int[] keys() {
      return switch (this) {
        case APPEND_ROW -> new int[] {2};
        case APPEND_FILE -> new int[] {40, 41, 42};
        case READ_AND_APPEND -> new int[] {3};
        case DELETE_INLINED_ROW -> new int[] {1};
        case DELETE_ONE_IN_FILE -> new int[] {10};
        case DELETE_MANY_IN_FILE -> new int[] {11, 12, 13};
        case DELETE_IN_OTHER -> new int[] {20, 21, 22};
        default -> new int[0];
      };
    }

    void applyTo(List<Integer> model) {
      for (int key : keys()) {
        if (compareTo(READ_AND_APPEND) <= 0) {
          model.add(key);
        } else {
          model.remove(Integer.valueOf(key));
        }
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void theSecondCommitIsRefusedOrGivesTheRowsOfBoth(Step ours) {
    StringJoiner outcomes = new StringJoiner(" ");
    for (Step rival : Step.values()) {
      prepareTable(rival.name());
      List<Integer> model = new ArrayList<>(KEYS);
      rival.applyTo(model);
      boolean committed;
      try (Transaction transaction = test.lake.begin()) {
        List<Path> before = test.files();
        perform(ours, transaction);
        List<Path> own = test.files().stream().filter(file -> !before.contains(file)).toList();
        test.commit(first -> perform(rival, first));
        committed = commits(transaction);
        if (committed) {
          ours.applyTo(model);
        } else {
          assertThat(test.files()).as("after %s", rival).noneMatch(own::contains);
        }
      }
      outcomes.add(committed ? "." : "X");
      if (rival == Step.DROP || (committed && ours == Step.DROP)) {
        assertThat(test.lake.latest().definitions().findTable(test.name)).isEmpty();
      } else {
        assertThat(test.keys()).as("after %s", rival).containsExactlyInAnyOrderElementsOf(model);
      }
    }
    assertThat("%-19s %s".formatted(ours, outcomes)).isIn(CONFLICTS.lines().toList());
    assertThat(test.call("verify")).isEmpty();
  }

  @Test
  void changesToDifferentTablesNeverConflict() {
    TableName ours = test.name;
    test.insert(1, 2, 3);
    try (Transaction transaction = test.lake.begin()) {
      test.delete(transaction, 1, 2);
      prepareTable("other");
      transaction.commit();
    }
    test.name = ours;
    assertThat(test.keys()).containsExactly(3);
  }

  @Test
  void aNameIsGivenOnce() {
    test.name = TableName.of("wanted");
    try (Transaction transaction = test.lake.begin()) {
      test.create(transaction);
      long rival = test.commit(test::create);
      fails(transaction::commit, ErrorCode.CONFLICT, "snapshot " + rival + " has created");
    }
  }

  @Test
  void nothingIsCreatedInASchemaThatIsDropped() {
    test.name = new TableName("side", "t");
    test.commit(transaction -> transaction.objects().createSchema("side"));
    try (Transaction early = test.lake.begin();
        Transaction dropping = test.lake.begin();
        Transaction late = test.lake.begin()) {
      test.create(early);
      test.create(late);
      dropping.objects().dropSchema("side", false);
      early.commit();
      fails(dropping::commit, ErrorCode.CONFLICT, "has created an object in it");
      test.commit(transaction -> transaction.objects().dropSchema("side", true));
      fails(late::commit, ErrorCode.CONFLICT, "has dropped its schema");
    }
  }

  @Test
  void onlyAnAppendFollowsRivalsThatHaveExpired() {
    test.insert(1, 2, 3);
    try (Transaction deleting = test.lake.begin();
        Transaction appending = test.lake.begin()) {
      test.delete(deleting, 1);
      test.insert(appending, 4);
      long rival = test.commit(transaction -> transaction.objects().createSchema("a"));
      test.commit(transaction -> transaction.objects().createSchema("b"));
      test.call("expire_snapshots", Map.of("versions", List.of(rival)));
      fails(deleting::commit, ErrorCode.CONFLICT, "expired");
      appending.commit();
    }
    assertThat(test.keys()).containsExactly(1, 2, 3, 4);
  }

  @Test
  void aBatchOfAStreamIsCommittedOnce() {
    Table table = test.lake.latest().table(test.name);
    try (Transaction first = test.lake.begin();
        Transaction second = test.lake.begin()) {
      for (Transaction transaction : List.of(first, second)) {
        assertThat(transaction.claimBatch(table, "feed", 7)).isTrue();
        test.insert(transaction, 1);
      }
      first.commit();
      fails(second::commit, ErrorCode.CONFLICT, "stream");
    }
    test.commit(transaction -> assertThat(transaction.claimBatch(table, "feed", 7)).isFalse());
    assertThat(test.keys()).containsExactly(1);
  }

  /** Two files to merge, one to rewrite, and a row to flush. */
  private void prepareTable(String name) {
    test.name = TableName.of(name);
    test.commit(
        transaction -> {
          test.create(transaction);
          test.insert(transaction, 10, 11, 12, 13, 14);
          test.insert(transaction, 20, 21, 22, 23, 24);
          test.insert(transaction, 30, 31, 32, 33, 34);
          test.insert(transaction, 1);
        });
    test.delete(30, 31, 32);
  }

  private void perform(Step step, Transaction transaction) {
    String table = test.name.name();
    switch (step) {
      case APPEND_ROW, APPEND_FILE -> test.insert(transaction, step.keys());
      case READ_AND_APPEND -> {
        assertThat(test.keys(transaction)).isEqualTo(KEYS);
        test.insert(transaction, step.keys());
      }
      case FLUSH -> test.call(transaction, "flush_inlined_data", Map.of("table_name", table));
      case MERGE -> test.call(transaction, "merge_adjacent_files", Map.of("table", table));
      case REWRITE ->
          test.call(
              transaction, "rewrite_data_files", Map.of("table", table, "delete_threshold", 0.5));
      case ADD_COLUMN ->
          transaction.alter(test.name).addColumn(List.of(), ColumnSpec.of("more", Type.INT32));
      case SET_NOT_NULL -> transaction.alter(test.name).setNotNull("v", test.engine::holdsNull);
      case DROP -> transaction.objects().drop(transaction.table(test.name));
      default -> test.delete(transaction, step.keys());
    }
  }

  private static boolean commits(Transaction transaction) {
    try {
      assertThat(transaction.commit()).isPresent();
      return true;
    } catch (LakeException e) {
      assertThat(e.code()).as(e.getMessage()).isEqualTo(ErrorCode.CONFLICT);
      return false;
    }
  }
}
