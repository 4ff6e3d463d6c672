package dev.pintail.spark.internal.read;

import static java.util.Objects.requireNonNull;

import dev.pintail.model.Column;
import dev.pintail.model.Type;
import dev.pintail.model.file.InlinedRow;
import dev.pintail.spark.internal.parquet.ValueVector;
import dev.pintail.spark.internal.types.SparkTypes;
import dev.pintail.spark.internal.types.SparkValues;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/** Reads a task's slices of files one after another, and then its inlined rows. */
final class TaskReader implements PartitionReader<ColumnarBatch> {
  private final TaskReaders readers;
  private final ScanTask task;
  private final Iterator<ScanTask.Slice> slices;
  private @Nullable SliceReader slice;
  private @Nullable ColumnarBatch batch;
  private boolean inlinedRowsLeft;

  TaskReader(TaskReaders readers, ScanTask task) {
    this.readers = readers;
    this.task = task;
    this.slices = task.slices().iterator();
    this.inlinedRowsLeft = !task.inlinedRows().isEmpty();
  }

  @Override
  public boolean next() {
    batch = slice == null ? null : slice.next();
    while (batch == null && slices.hasNext()) {
      close();
      slice = SliceReader.open(readers, task, slices.next());
      batch = slice.next();
    }
    if (batch == null && inlinedRowsLeft) {
      inlinedRowsLeft = false;
      batch =
          new ColumnarBatch(
              readers.outputs().stream().map(this::inlined).toArray(ColumnVector[]::new),
              task.inlinedRows().size());
    }
    return batch != null;
  }

  @Override
  public ColumnarBatch get() {
    return requireNonNull(batch);
  }

  @Override
  public void close() {
    if (slice != null) {
      slice.close();
      slice = null;
    }
  }

  private ColumnVector inlined(Output output) {
    Column column = output.column();
    int index =
        column == null ? -1 : Column.indexOf(Output.columnsOf(readers.outputs()), column.id());
    Type type = column != null ? column.type() : requireNonNull(output.fact()).type();
    List<@Nullable Object> values = new ArrayList<>();
    for (InlinedRow row : task.inlinedRows()) {
      Object value =
          column != null ? row.values().get(index) : fact(requireNonNull(output.fact()), row);
      values.add(SparkValues.toSpark(type, value));
    }
    return new ValueVector(SparkTypes.toSpark(type), row -> values.get(row) == null, values::get);
  }

  private @Nullable Object fact(RowFact fact, InlinedRow row) {
    long snapshot = task.selection().snapshotOf(row);
    return switch (fact) {
      case ROW_ID, KEPT_ID, POSITION -> row.rowId();
      case SNAPSHOT_ID -> snapshot;
      case SOURCE -> ~row.begin();
      case FILENAME, FILE_ROW_NUMBER -> null;
      case CHANGE_TYPE -> task.changeType(snapshot, row.rowId());
    };
  }
}
