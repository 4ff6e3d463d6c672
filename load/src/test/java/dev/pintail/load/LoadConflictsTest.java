package dev.pintail.load;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pintail.Lake;
import dev.pintail.engine.Engine;
import dev.pintail.engine.Expression;
import dev.pintail.engine.Merge;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.Filter;
import dev.pintail.model.LakeException;
import dev.pintail.model.TableName;
import dev.pintail.transaction.Transaction;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.io.TempDir;

/** Loads and the Java API's merges, beside a rival. */
class LoadConflictsTest {
  @TempDir static Path directory;
  private static Lake lake;
  private static Engine engine;
  private TableName name = TableName.of("unset");

  @BeforeAll
  static void open() {
    lake = Lake.open("sqlite:" + directory.resolve("lake.db"));
    engine = Engine.start();
  }

  @AfterAll
  static void close() {
    engine.close();
    lake.close();
  }

  @BeforeEach
  void create(TestInfo test) {
    name = TableName.of(test.getTestMethod().orElseThrow().getName());
    try (Transaction transaction = lake.begin()) {
      load("first", Map.of(), 1, 2, 3, 4).accept(transaction);
      transaction.commit();
    }
  }

  @Test
  void aPlainLoadIsABlindAppend() {
    Consumer<Transaction> update =
        transaction -> engine.update(transaction, name, Map.of("v", 1), Filter.all());
    assertThat(bothCommit(load("a", Map.of(), 5), update)).isTrue();
    assertThat(bothCommit(update, load("b", Map.of(), 6))).isTrue();
    assertThat(bothCommit(load("c", Map.of(), 7), load("c", Map.of(), 7))).isFalse();
    assertThat(ids()).containsExactly(1L, 2L, 3L, 4L, 5L, 6L, 7L);
  }

  @Test
  void loadsByKeyConflictOnlyOverAKey() {
    Map<String, Object> byId = Map.of("key", List.of("id"));
    assertThat(bothCommit(load("a", byId, 1, 3, 5, 7), load("b", byId, 2, 4, 6))).isTrue();
    assertThat(bothCommit(load("c", byId, 8, 9), load("d", byId, 9, 10))).isFalse();
    assertThat(ids()).containsExactly(1L, 2L, 3L, 4L, 5L, 6L, 7L, 8L, 9L);
  }

  @Test
  void aReplacementConflictsOnlyOverItsFilesRows() {
    Map<String, Object> replace = Map.of("replace", true);
    assertThat(bothCommit(merge(Merge.upsert("id"), 9), load("first", replace, 1, 2))).isTrue();
    assertThat(bothCommit(merge(Merge.upsert("id"), 2), load("first", replace, 5))).isFalse();
    assertThat(ids()).containsExactly(1L, 2L, 9L);
  }

  @Test
  void mergesConflictOnlyOverAKey() {
    Merge byCondition =
        Merge.on(Expression.of("source.id = target.id AND target.v >= 0"))
            .whenMatched()
            .update()
            .whenNotMatched()
            .insert();
    long[] odd = LongStream.range(0, 50).map(i -> 2 * i + 1).toArray();
    long[] even = LongStream.of(odd).map(i -> i + 1).toArray();
    assertThat(bothCommit(merge(Merge.upsert("id"), odd), merge(byCondition, even))).isTrue();
    assertThat(bothCommit(merge(Merge.upsert("id"), 200), merge(byCondition, 5, 200))).isFalse();
    assertThat(
            engine
                .scan(lake.latest(), name)
                .where(Filter.in("id", LongStream.rangeClosed(51, 300).boxed().toList()))
                .count())
        .isEqualTo(51);
  }

  /** Both begin at one snapshot, and commit in this order. */
  private static boolean bothCommit(Consumer<Transaction> first, Consumer<Transaction> second) {
    try (Transaction one = lake.begin();
        Transaction other = lake.begin()) {
      first.accept(one);
      second.accept(other);
      one.commit();
      try {
        other.commit();
        return true;
      } catch (LakeException e) {
        assertThat(e.code()).as(e.getMessage()).isEqualTo(ErrorCode.CONFLICT);
        return false;
      }
    }
  }

  private Consumer<Transaction> merge(Merge merge, long... ids) {
    return transaction ->
        engine.merge(
            transaction,
            name,
            merge,
            List.of(),
            LongStream.of(ids).mapToObj(id -> List.of(id, 1L)).toList());
  }

  private Consumer<Transaction> load(String file, Map<String, Object> options, long... ids) {
    Path path = directory.resolve(name.name() + "_" + file + ".csv");
    try {
      Files.writeString(
          path, LongStream.of(ids).mapToObj(id -> id + ",0\n").collect(joining("", "id,v\n", "")));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Map<String, Object> arguments = new HashMap<>(options);
    arguments.put("table", name.name());
    arguments.put("files", path.toString());
    return transaction -> engine.call(lake, transaction, "load", arguments);
  }

  private List<Object> ids() {
    return engine.scan(lake.latest(), name).toList().stream()
        .map(row -> row.values().get(0))
        .sorted()
        .toList();
  }
}
