package dev.pintail.contract;

import static dev.pintail.contract.TestLake.fails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pintail.model.ErrorCode;
import dev.pintail.model.Snapshot;
import dev.pintail.model.TableName;
import dev.pintail.testkit.TestCatalog;
import dev.pintail.transaction.Savepoint;
import dev.pintail.transaction.Transaction;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** A transaction becomes one snapshot or nothing, on every catalog. */
@ParameterizedClass
@EnumSource(TestCatalog.class)
class CommitContractTest extends OnNewLake {
  @Parameter TestCatalog catalog;

  @Override
  TestCatalog catalog() {
    return catalog;
  }

  @Test
  void aTransactionSeesItsSnapshotAndItsOwnChanges() {
    long before = test.insert(1, 2, 3);
    try (Transaction writer = test.lake.begin();
        Transaction reader = test.lake.begin()) {
      test.insert(writer, 4);
      test.insert(writer, 5, 6, 7);
      test.delete(writer, 1, 6);
      assertThat(test.keys(writer)).containsExactly(2, 3, 4, 5, 7);
      assertThat(test.keys()).containsExactly(1, 2, 3);

      assertThat(writer.commit()).map(Snapshot::id).hasValue(before + 1);

      assertThat(test.keys(reader)).containsExactly(1, 2, 3);
      assertThat(reader.commit()).isEmpty();
      fails(() -> test.insert(writer, 8), ErrorCode.TRANSACTION_STATE, "has ended");
    }
    test.reopen();
    assertThat(test.keys()).containsExactly(2, 3, 4, 5, 7);
  }

  @Test
  void whatIsRolledBackLeavesNoFile() {
    long before = test.insert(1, 2, 3, 4);
    List<Path> files = test.files();
    try (Transaction transaction = test.lake.begin()) {
      test.insert(transaction, 5, 6, 7);
      Savepoint savepoint = transaction.savepoint();
      test.update(transaction, 1, 2, 3);
      transaction.objects().drop(transaction.table(test.name));
      transaction.rollbackTo(savepoint);
      assertThat(test.keys(transaction)).containsExactly(1, 2, 3, 4, 5, 6, 7);
      assertThat(test.files()).hasSize(files.size() + 1);
    }
    assertThat(test.newest()).isEqualTo(before);
    assertThat(test.files()).isEqualTo(files);
  }

  @Test
  void idsAreGivenAtTheCommitAndAfterThoseOfRivals() {
    TableName shared = test.name;
    try (Transaction transaction = test.lake.begin()) {
      test.insert(transaction, 1, 2, 3);
      test.name = TableName.of("ours");
      test.create(transaction);
      assertThat(transaction.table(test.name).id().isCommitted()).isFalse();
      test.name = TableName.of("theirs");
      test.commit(test::create);
      test.name = shared;
      test.insert(4, 5, 6);
      transaction.commit();
    }
    assertThat(test.lake.latest().definitions().tables())
        .map(table -> table.id().value() + " " + table.name())
        .containsExactly("1 t", "2 theirs", "3 ours");
    assertThat(test.rows(test.lake.latest()))
        .map(row -> row.rowId() + " " + TestLake.keyOf(row))
        .containsExactlyInAnyOrder("0 4", "1 5", "2 6", "3 1", "4 2", "5 3");
  }

  @Test
  void aFileThatHasVanishedIsNotCommitted() throws IOException {
    try (Transaction transaction = test.lake.begin()) {
      test.insert(transaction, 1, 2, 3);
      Files.delete(test.files().get(0));
      fails(transaction::commit, ErrorCode.CONFLICT, "was removed");
    }
    assertThat(test.keys()).isEmpty();
  }
}
