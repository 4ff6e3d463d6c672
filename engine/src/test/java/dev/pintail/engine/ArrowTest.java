package dev.pintail.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pintail.Lake;
import dev.pintail.model.ColumnSpec;
import dev.pintail.model.Filter;
import dev.pintail.model.LakeException;
import dev.pintail.model.TableName;
import dev.pintail.model.Type;
import dev.pintail.testkit.TestCatalog;
import dev.pintail.transaction.Transaction;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Closing the allocator fails if any batch has leaked. */
class ArrowTest {
  private static final TableName GAUGES = TableName.of("gauges");

  private final BufferAllocator allocator = new RootAllocator();
  private final Engine engine = Engine.start();
  private Lake lake;

  @BeforeEach
  void createTable(@TempDir Path directory) {
    lake = Lake.open(TestCatalog.SQLITE.newLocation(directory));
    lake.transact(
        transaction ->
            transaction.createTable(
                GAUGES,
                List.of(
                    ColumnSpec.of("unit", Type.VARCHAR).withDefault("mm"),
                    ColumnSpec.of("level", Type.INT64))));
  }

  @AfterEach
  void close() {
    lake.close();
    engine.close();
    allocator.close();
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 2, 40_000})
  void batchesAreMatchedByNameWidenedAndReadBack(int rowsPerBatch) throws IOException {
    assertThat(append(batches("LEVEL", 3, rowsPerBatch))).isEqualTo(3L * rowsPerBatch);
    List<Object> levels = new ArrayList<>();
    engine
        .scan(lake.latest(), GAUGES)
        .where(Filter.equalTo("unit", "mm"))
        .select("level")
        .readArrow(
            allocator,
            reader -> {
              while (reader.loadNextBatch()) {
                FieldVector level = reader.getVectorSchemaRoot().getVector("level");
                IntStream.range(0, level.getValueCount())
                    .forEach(i -> levels.add(level.getObject(i)));
              }
            });
    assertThat(levels.stream().sorted().toList())
        .isEqualTo(IntStream.range(0, 3 * rowsPerBatch).asLongStream().boxed().toList());
  }

  @Test
  void columnThatDoesNotFitIsNamed() {
    assertThatThrownBy(() -> append(batches("depth", 1, 5)))
        .isInstanceOf(LakeException.class)
        .hasMessageContaining("depth");
    assertThatThrownBy(() -> append(batches("unit", 1, 5)))
        .isInstanceOf(LakeException.class)
        .hasMessageContaining("unit");
    assertThat(lake.latest().snapshot().id()).isEqualTo(1);
  }

  @Test
  void readerThatFailsHalfwayAppendsNothing() throws IOException {
    byte[] whole = batches("level", 3, 5000);
    assertThatThrownBy(() -> append(Arrays.copyOf(whole, whole.length - 1000)))
        .isInstanceOf(LakeException.class);
    assertThat(engine.scan(lake.latest(), GAUGES).count()).isZero();
  }

  @Test
  void readerIsClosedEvenIfTheTableIsMissing() throws IOException {
    ArrowReader reader =
        new ArrowStreamReader(new ByteArrayInputStream(batches("level", 1, 5)), allocator);
    reader.loadNextBatch();
    assertThatThrownBy(
            () ->
                lake.transact(
                    transaction ->
                        engine.append(transaction, TableName.of("dials"), reader, allocator)))
        .hasMessageContaining("dials");
    assertThat(allocator.getAllocatedMemory()).isZero();
  }

  private long append(byte[] stream) {
    try (Transaction transaction = lake.begin()) {
      long count =
          engine.append(
              transaction,
              GAUGES,
              new ArrowStreamReader(new ByteArrayInputStream(stream), allocator),
              allocator);
      transaction.commit();
      return count;
    }
  }

  /** An Arrow stream of one column that counts from zero. */
  private byte[] batches(String column, int count, int rowsPerBatch) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    IntVector vector = new IntVector(column, allocator);
    try (VectorSchemaRoot root = VectorSchemaRoot.of(vector);
        ArrowStreamWriter writer = new ArrowStreamWriter(root, null, bytes)) {
      for (int batch = 0; batch < count; batch++) {
        for (int row = 0; row < rowsPerBatch; row++) {
          vector.setSafe(row, batch * rowsPerBatch + row);
        }
        root.setRowCount(rowsPerBatch);
        writer.writeBatch();
      }
    }
    return bytes.toByteArray();
  }
}
