package dev.pintail.spark.internal.write;

import dev.pintail.model.file.Inlining;
import dev.pintail.model.file.WriteSpec;
import dev.pintail.model.file.WrittenFile;
import dev.pintail.spark.internal.types.SparkValues;
import dev.pintail.storage.Storage;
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
   * @param mayBeInlined false if the rows are too many or too large, and so only in the files
   * @param rowIds those of new versions of rows; otherwise empty
   */
  record Result(
      List<WrittenFile> files,
      boolean mayBeInlined,
      List<List<@Nullable Object>> rows,
      List<Long> rowIds)
      implements Serializable {}

  private final DataFiles files;
  private final WriteSpec spec;
  private final Inlining inlining;
  private final boolean onlyTask;
  private final List<InternalRow> held = new ArrayList<>();
  private boolean mayBeInlined = true;

  NewRows(Storage storage, WriteSpec spec, Inlining inlining, boolean onlyTask) {
    this.files = new DataFiles(storage, spec);
    this.spec = spec;
    this.inlining = inlining;
    this.onlyTask = onlyTask;
  }

  void write(InternalRow row) throws IOException {
    mayBeInlined =
        mayBeInlined && inlining.mayTake(held.size() + 1L) && inlining.takesRow(values(row));
    if (mayBeInlined) {
      held.add(row.copy());
    } else {
      writeHeld();
      files.write(row);
    }
  }

  Result finish() throws IOException {
    List<List<@Nullable Object>> rows = held.stream().map(this::values).toList();
    List<Long> rowIds =
        spec.internalColumns().isEmpty()
            ? List.of()
            : held.stream().map(row -> row.getLong(spec.columns().size())).toList();
    // Only the driver learns how many rows the other tasks have.
    if (!onlyTask) {
      writeHeld();
    }
    return new Result(files.finish(), mayBeInlined, rows, rowIds);
  }

  void abort() throws IOException {
    files.abort();
  }

  @Override
  public void close() throws IOException {
    files.close();
  }

  private void writeHeld() throws IOException {
    for (int i = 0; i < held.size(); i++) {
      files.write(held.get(i));
    }
    held.clear();
  }

  private List<@Nullable Object> values(InternalRow row) {
    List<@Nullable Object> values = new ArrayList<>();
    spec.columns()
        .forEach(column -> values.add(SparkValues.get(row, values.size(), column.type())));
    return values;
  }
}
