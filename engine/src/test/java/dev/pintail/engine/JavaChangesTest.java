package dev.pintail.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pintail.Lake;
import dev.pintail.model.ColumnSpec;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.Filter;
import dev.pintail.model.LakeException;
import dev.pintail.model.TableName;
import dev.pintail.model.Type;
import dev.pintail.scan.LakeReader;
import dev.pintail.testkit.TestCatalog;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JavaChangesTest {
  private static final TableName NESTS = TableName.of("nests");
  private static final List<String> ID_AND_EGGS = List.of("id", "eggs");

  private static Engine engine;
  private Lake lake;

  @BeforeAll
  static void start() {
    engine = Engine.start();
  }

  @AfterAll
  static void stop() {
    engine.close();
  }

  @BeforeEach
  void createTable(@TempDir Path directory) {
    lake = Lake.open(TestCatalog.SQLITE.newLocation(directory));
    lake.transact(
        transaction -> {
          transaction.createTable(
              NESTS,
              List.of(
                  ColumnSpec.of("id", Type.INT64),
                  ColumnSpec.of("eggs", Type.INT32).notNull(),
                  ColumnSpec.of("site", Type.VARCHAR).withDefault("reeds")));
          engine.append(transaction, NESTS, List.of(List.of(1, 4, "bank"), List.of(2, 5, "bank")));
        });
  }

  @AfterEach
  void close() {
    lake.close();
  }

  @Test
  void batchesAreMergedWithTheirDeletes() throws IOException {
    Merge merge =
        Merge.on("id")
            .withExtraColumn("gone", Type.BOOLEAN)
            .whenMatched(Expression.of("gone"))
            .delete()
            .whenMatched()
            .update()
            .whenNotMatched()
            .insert();
    try (BufferAllocator allocator = new RootAllocator()) {
      ArrowReader batches = batches(allocator);
      lake.transact(
          it -> assertThat(engine.merge(it, NESTS, merge, batches, allocator)).isEqualTo(3));
      ArrowReader undeclared = batches(allocator);
      assertThatThrownBy(
              () ->
                  lake.transact(
                      it -> engine.merge(it, NESTS, Merge.upsert("id"), undeclared, allocator)))
          .hasMessageContaining("\"gone\" does not exist");
    }
    assertThat(rows()).containsExactly("2 20 bank", "3 30 reeds");
  }

  @Test
  void keyThatComesTwiceIsRefusedEvenIfItIsNew() {
    assertThatThrownBy(() -> upsert(List.of(List.of(1, 0), List.of(9, 1), List.of(9, 2))))
        .isInstanceOfSatisfying(
            LakeException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.AMBIGUOUS_MERGE))
        .hasMessageContaining("the key 9");
    upsert(List.of(Arrays.asList(null, 1), Arrays.asList(null, 2)));
    upsert(List.of());
    assertThat(rows()).containsExactly("1 4 bank", "2 5 bank", "null 1 reeds", "null 2 reeds");
  }

  @Test
  void changesOpenNoFileThatTheirKeysOrConditionsRuleOut() throws IOException {

    upsert(IntStream.range(100, 150).mapToObj(i -> List.of(i, 0)).toList());
    upsert(List.of(List.of(200, 0)));
    LakeReader reader = lake.latest();
    Files.delete(
        Path.of(reader.plan(reader.table(NESTS), Filter.all()).files().get(0).file().path()));
    upsert(List.of(List.of(2, 6), List.of(3, 7)));
    lake.transact(it -> engine.update(it, NESTS, Map.of("eggs", 8), Expression.of("id < 1 + 1")));
    assertThat(engine.scan(lake.latest(), NESTS).where(Filter.lessThan("id", 100)).toList())
        .extracting(row -> row.get("eggs"))
        .containsExactlyInAnyOrder(8, 6, 7);
  }

  @Test
  void failedWriteLeavesTheTransactionAsItWas() {
    lake.transact(
        it -> {
          engine.append(it, NESTS, ID_AND_EGGS, List.of(List.of(3, 6)));
          assertThatThrownBy(
                  () -> engine.update(it, NESTS, Map.of("eggs", Expression.NULL), Filter.all()))
              .hasMessageContaining("NOT NULL constraint failed: nests.eggs");
          assertThatThrownBy(() -> engine.update(it, NESTS, Map.of("eggs", "7"), Filter.all()))
              .hasMessageContaining("Column \"eggs\"");
          assertThatThrownBy(() -> engine.delete(it, NESTS, Expression.of("id = 9) OR (true")))
              .hasMessageContaining("syntax error");
          engine.update(it, NESTS, Map.of("site", "it's '); --"), Filter.equalTo("id", 3));
        });
    assertThat(rows()).containsExactly("1 4 bank", "2 5 bank", "3 6 it's '); --");
  }

  @Test
  void mergeThatCannotBeMeantIsRefused() {
    assertThatThrownBy(Merge::on).hasMessageContaining("key");
    assertThatThrownBy(() -> Merge.upsert("id").whenMatched().delete())
        .hasMessageContaining("could never apply");
    assertThatThrownBy(() -> Merge.on("id").whenNotMatched().delete())
        .hasMessageContaining("only rows of its target");
    Map.of(
            Merge.on("id"), "needs a WHEN clause",
            Merge.upsert("site"), "lack the key's column \"site\"",
            Merge.on(Expression.of("target.id = source.id - 1"))
                    .whenMatched()
                    .fail(Expression.of("'has ' || target.eggs")),
                "has 4")
        .forEach(
            (merge, message) ->
                assertThatThrownBy(
                        () ->
                            lake.transact(
                                it ->
                                    engine.merge(
                                        it, NESTS, merge, ID_AND_EGGS, List.of(List.of(2, 0)))))
                    .hasMessageContaining(message));
  }

  @Test
  void valuesOfEveryKindAreSetAndMatchedExactly() {
    Map<String, Object> values = new LinkedHashMap<>();
    List<ColumnSpec> columns = new ArrayList<>();
    BiConsumer<Type, Object> add =
        (type, value) -> {
          columns.add(ColumnSpec.of("c" + values.size(), type));
          values.put("c" + values.size(), value);
        };
    add.accept(Type.VARCHAR, "a\0'%s\\");
    add.accept(Type.UUID, new UUID(-1, 5));
    add.accept(Type.TIMESTAMPTZ, Instant.parse("1890-01-01T00:00:00.000001Z"));
    add.accept(Type.decimal(38, 2), new BigDecimal("-0.10"));
    add.accept(Type.FLOAT64, Double.NaN);
    add.accept(Type.list(Type.VARCHAR), Arrays.asList("NULL", null, "[,]"));
    TableName kinds = TableName.of("kinds");
    lake.transact(
        it -> {
          it.createTable(kinds, columns);
          engine.append(it, kinds, List.of("c0"), List.of(List.of("")));
          engine.update(it, kinds, values, Filter.all());
        });
    List<Object> row = List.copyOf(values.values());
    Merge onAll = Merge.upsert(values.keySet().toArray(String[]::new));
    lake.transact(it -> engine.merge(it, kinds, onAll, List.of(), List.of(row)));
    assertThat(engine.scan(lake.latest(), kinds).toList())
        .singleElement()
        .satisfies(
            stored ->
                values.forEach((name, value) -> assertThat(stored.get(name)).isEqualTo(value)));
  }

  private void upsert(List<? extends List<?>> rows) {
    lake.transact(it -> engine.merge(it, NESTS, Merge.upsert("id"), ID_AND_EGGS, rows));
  }

  private List<String> rows() {
    return engine.scan(lake.latest(), NESTS).toList().stream()
        .map(row -> row.get("id") + " " + row.get("eggs") + " " + row.get("site"))
        .sorted()
        .toList();
  }

  private static ArrowReader batches(BufferAllocator allocator) throws IOException {
    IntVector ids = new IntVector("ID", allocator);
    IntVector eggs = new IntVector("eggs", allocator);
    BitVector gone = new BitVector("gone", allocator);
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (VectorSchemaRoot root = VectorSchemaRoot.of(gone, ids, eggs);
        ArrowStreamWriter writer = new ArrowStreamWriter(root, null, bytes)) {
      for (int id = 1; id <= 3; id++) {
        ids.setSafe(0, id);
        eggs.setSafe(0, id * 10);
        gone.setSafe(0, id == 1 ? 1 : 0);
        root.setRowCount(1);
        writer.writeBatch();
      }
    }
    return new ArrowStreamReader(new ByteArrayInputStream(bytes.toByteArray()), allocator);
  }
}
