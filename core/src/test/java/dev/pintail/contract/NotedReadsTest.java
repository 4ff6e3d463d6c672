package dev.pintail.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pintail.model.ErrorCode;
import dev.pintail.model.Filter;
import dev.pintail.scan.LakeReader;
import dev.pintail.transaction.Transaction;
import org.junit.jupiter.api.Test;

/** Reads that an engine has made at another snapshot than its transaction's. */
class NotedReadsTest extends OnNewLake {
  @Test
  void aBlindAppendThatWasReadMustStay() {
    try (Transaction transaction = test.lake.begin()) {
      read(transaction, 1, test.insert(1));
      test.insert(transaction, 2);
      test.delete(1);
      TestLake.fails(transaction::commit, ErrorCode.CONFLICT, "a row that it has read");
    }
    assertThat(test.keys()).isEmpty();
  }

  @Test
  void anEarlierReadHoldsOnlyIfItsRowsAreUnchanged() {
    long earlier = test.insert(1, 2);
    test.delete(1);
    try (Transaction transaction = test.lake.begin()) {
      TestLake.fails(() -> read(transaction, 1, earlier), ErrorCode.CONFLICT, "may have changed");
      read(transaction, 2, earlier);
      test.insert(transaction, 3);
      transaction.commit();
    }
    assertThat(test.keys()).containsExactlyInAnyOrder(2, 3);
  }

  @Test
  void aReadOfItsOwnSnapshotThroughTheHistoryCounts() {
    long now = test.insert(1);
    try (Transaction transaction = test.lake.begin()) {
      LakeReader reader = transaction.history().at(now);
      reader.plan(reader.table(test.name), Filter.equalTo("k", 1));
      test.insert(transaction, 2);
      test.delete(1);
      TestLake.fails(transaction::commit, ErrorCode.CONFLICT, "a row that it has read");
    }
  }

  private void read(Transaction transaction, int key, long snapshot) {
    transaction.noteRead(transaction.table(test.name), Filter.equalTo("k", key), snapshot);
  }
}
