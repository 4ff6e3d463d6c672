package dev.pintail.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pintail.model.ColumnSpec;
import dev.pintail.model.Filter;
import dev.pintail.model.PartitionSpec;
import dev.pintail.model.Transform;
import dev.pintail.model.Type;
import dev.pintail.model.file.InlinedRow;
import dev.pintail.transaction.TableEditor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What a plan leaves out, and how it shows rows that were stored under other columns. */
class ScanContractTest extends OnNewLake {
  @Test
  void aFileIsLeftOutOnlyIfItsBoundsRuleItOut() {
    test.insert(10, 12, 14);
    test.insert(20, 22, 24);
    test.insert(17);
    assertThat(planned(Filter.equalTo("k", 14))).containsExactly(10, 12, 14);
    assertThat(planned(Filter.equalTo("k", 13))).containsExactly(10, 12, 14);
    assertThat(planned(Filter.greaterThan("k", 14))).containsExactly(17, 20, 22, 24);
    assertThat(planned(Filter.atMost("k", 20))).hasSize(7);
    assertThat(planned(Filter.lessThan("k", 10))).isEmpty();
    assertThat(planned(Filter.in("k", List.of(9, 24)))).containsExactly(20, 22, 24);
    assertThat(planned(Filter.isNull("k"))).isEmpty();
  }

  @Test
  void eachPartitionHasItsDirectoryAndIsMergedAlone() {
    test.commit(
        transaction ->
            transaction
                .alter(test.name)
                .setPartitioning(
                    List.of(new PartitionSpec.Key(1, Transform.of(Transform.Kind.IDENTITY)))));
    test.insert(1, 1, 2);
    test.insert(1, 2, 2);
    test.call("merge_adjacent_files");
    assertThat(test.plan(Filter.all()).files()).hasSize(2);
    assertThat(test.plan(Filter.equalTo("k", 2)).files())
        .singleElement()
        .satisfies(task -> assertThat(task.file().path()).contains("/k=2/"));
    assertThat(planned(Filter.equalTo("k", 2))).containsExactly(2, 2, 2);
  }

  @Test
  void oldRowsTakeTheColumnsOfTheSnapshotThatIsRead() {
    test.commit(
        transaction -> {
          test.insert(transaction, 1);
          test.insert(transaction, 2, 3, 4);
        });
    long before = test.newest();
    test.commit(
        transaction -> {
          TableEditor editor = transaction.alter(test.name);
          editor.dropColumn(List.of("v"));
          editor.addColumn(List.of(), ColumnSpec.of("v", Type.INT32));
          editor.setType(List.of("k"), Type.INT64);
          editor.renameColumn(List.of("k"), "key");
        });
    test.reopen();
    assertThat(test.engine.read(test.plan(Filter.isNull("v"))))
        .map(InlinedRow::values)
        .containsExactlyInAnyOrder(
            Arrays.asList(1L, null),
            Arrays.asList(2L, null),
            Arrays.asList(3L, null),
            Arrays.asList(4L, null));
    assertThat(test.rows(test.lake.history().at(before)))
        .map(InlinedRow::values)
        .containsExactlyInAnyOrder(List.of(1, 0), List.of(2, 0), List.of(3, 0), List.of(4, 0));
  }

  @Test
  void rowsAreCountedWithoutOpeningADataFile() throws IOException {
    test.insert(1, 2, 3, 4, 5, 6);
    Path dataFile = test.files().get(0);
    test.insert(7);
    test.delete(1, 2, 3);
    test.delete(4);
    Files.delete(dataFile);
    assertThat(test.plan(Filter.all()).rowCount(test.engine.deleteFiles())).hasValue(3);
  }

  private List<Integer> planned(Filter filter) {
    return test.engine.read(test.plan(filter)).stream().map(TestLake::keyOf).sorted().toList();
  }
}
