package dev.pintail.spark.internal.write;

import dev.pintail.model.Column;
import dev.pintail.model.file.WriteSpec;
import dev.pintail.model.file.WrittenFile;
import dev.pintail.model.value.ValueSizes;
import dev.pintail.spark.internal.types.SparkValues;
import dev.pintail.storage.Storage;
import dev.pintail.transaction.RowEditor;
import java.io.Closeable;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/**
 * The rows that one task adds. They go to files, and while they are few enough to inline, to the
 * driver too.
 */
final class NewRows implements Closeable {
  /**
   * @param files empty if the task is the job's only one, and has so few rows
   * @param rows all the rows, with the values of the internal columns last; null if they are too
   *     many or too large to inline
   */
  record Result(List<WrittenFile> files, @Nullable List<List<@Nullable Object>> rows)
      implements Serializable {}

  private final DataFiles files;
  private final List<Column> columns;
  private final long inliningLimit;
  private final boolean onlyTask;
  private @Nullable List<InternalRow> held = new ArrayList<>();

  NewRows(Storage storage, WriteSpec spec, long inliningLimit, boolean onlyTask) {
    this.files = new DataFiles(storage, spec);
    this.columns = DataFiles.columnsOf(spec);
    this.inliningLimit = inliningLimit;
    this.onlyTask = onlyTask;
  }

  void write(InternalRow row) throws IOException {
    if (held != null && held.size() < inliningLimit && isSmall(row)) {
      held.add(row.copy());
    } else {
      writeHeld();
      files.write(row);
    }
  }

  Result finish() throws IOException {
    List<List<@Nullable Object>> rows =
        held == null ? null : held.stream().map(this::values).toList();
    // Only the driver learns how many rows the other tasks have.
    if (!onlyTask) {
      writeHeld();
    }
    return new Result(files.finish(), rows);
  }

  void abort() throws IOException {
    files.abort();
  }

  @Override
  public void close() throws IOException {
    files.close();
  }

  private void writeHeld() throws IOException {
    if (held != null) {
      for (InternalRow row : held) {
        files.write(row);
      }
      held = null;
    }
  }

  /** A larger one would only fill the driver's memory, to be written to a file after all. */
  private boolean isSmall(InternalRow row) {
    return ValueSizes.of(values(row)) <= RowEditor.MAX_INLINED_ROW_BYTES;
  }

  private List<@Nullable Object> values(InternalRow row) {
    List<@Nullable Object> values = new ArrayList<>();
    columns.forEach(column -> values.add(SparkValues.get(row, values.size(), column.type())));
    return values;
  }
}
