package dev.pintail.contract;

import static dev.pintail.contract.TestLake.fails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pintail.model.ErrorCode;
import dev.pintail.model.Table;
import dev.pintail.model.file.InlinedRow;
import dev.pintail.transaction.Transaction;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Orders of events that {@link InterleavingTest} meets too seldom for its short form. */
class RareRivalsTest extends OnNewLake {
  @Test
  void aTransactionDoesNotSeeWhatItHasDeletedAfterARival() {
    test.insert(1, 2, 3, 4, 5);
    try (Transaction transaction = test.lake.begin()) {
      test.delete(1, 2, 3);
      test.delete(transaction, 1);
      assertThat(test.keys(transaction)).containsExactly(2, 3, 4, 5);
    }
  }

  @Test
  void anUpdateThatChangesNoValueIsAConflictAfterARewriteToo() {
    test.insert(1);
    try (Transaction transaction = test.lake.begin()) {
      Table table = transaction.table(test.name);
      test.engine.delete(transaction, table, transaction.locate(table), row -> true);
      test.commit(
          rival -> {
            InlinedRow old = test.delete(rival, 1).get(0);
            test.engine.insert(rival, table, List.of(old.values()), List.of(old.rowId()));
          });
      test.call("flush_inlined_data");
      test.call("rewrite_data_files", Map.of("delete_threshold", 0.1));
      fails(transaction::commit, ErrorCode.CONFLICT, "one of the same rows");
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aFlushLeavesOutTheDeletionsOfAFileThatHasExpired(boolean isOvertaken) {
    test.insert(1, 2, 3, 4, 5);
    long deletion = test.delete(1);
    test.call("rewrite_data_files", Map.of("delete_threshold", 0.1));
    try (Transaction transaction = test.lake.begin()) {
      test.call(transaction, "flush_inlined_data", Map.of());
      test.call("expire_snapshots", Map.of("versions", List.of(deletion - 1, deletion)));
      if (isOvertaken) {
        test.delete(2, 3, 4);
      }
      assertThat(transaction.commit()).isPresent();
    }
    assertThat(test.keys()).isEqualTo(isOvertaken ? List.of(5) : List.of(2, 3, 4, 5));
    assertThat(test.call("verify")).isEmpty();
  }

  @Test
  void anAppendIsBlindEvenBesideAFlush() {
    test.insert(1, 2);
    try (Transaction transaction = test.lake.begin()) {
      test.delete(transaction, 1, 3);
      test.commit(
          rival -> {
            test.call(rival, "flush_inlined_data", Map.of());
            test.insert(rival, 3);
          });
      transaction.commit();
    }
    assertThat(test.keys()).containsExactly(2, 3);
  }
}
