package dev.pintail.scan;

import dev.pintail.model.Column;
import dev.pintail.model.file.InlinedRow;
import java.io.Serializable;
import java.util.List;
import java.util.OptionalLong;

/**
 * What an engine must read. It holds every selected row that matches the filter, and may hold
 * others: the engine applies the filter.
 *
 * @param inlinedRows with a value for each of {@code columns}
 */
public record ScanPlan(
    List<Column> columns,
    RowSelection selection,
    List<FileTask> files,
    List<InlinedRow> inlinedRows)
    implements Serializable {
  /** No fewer than the rows that the scan returns. */
  public long maxRows() {
    return files.stream().mapToLong(task -> task.file().recordCount()).sum() + inlinedRows.size();
  }

  /** How many rows the scan gives, if that can be told without opening a data file. */
  public OptionalLong rowCount(DeleteFileCodec codec) {
    if (selection.kind() != RowSelection.Kind.LIVE
        || files.stream().anyMatch(task -> selection.splits(task.file()))) {
      return OptionalLong.empty();
    }
    long rows = maxRows();
    for (FileTask task : files) {
      if (task.hasDeletes()) {
        long end = Math.min(task.file().recordCount(), Integer.MAX_VALUE + 1L);
        rows -= task.excluded(selection, codec).rangeCardinality(0, end);
      }
    }
    return OptionalLong.of(rows);
  }
}
