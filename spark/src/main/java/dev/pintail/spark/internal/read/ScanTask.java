package dev.pintail.spark.internal.read;

import dev.pintail.model.Filter;
import dev.pintail.model.file.InlinedRow;
import dev.pintail.scan.FileTask;
import dev.pintail.scan.RowSelection;
import dev.pintail.scan.ScanPlan;
import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.connector.read.InputPartition;

/**
 * What one Spark task reads.
 *
 * @param filter lets it skip row groups
 * @param inlinedRows with the values of the reader's columns only
 */
public record ScanTask(
    RowSelection selection,
    Filter filter,
    List<Slice> slices,
    List<InlinedRow> inlinedRows,
    UpdatedRows updates)
    implements InputPartition {
  /** The row groups of a file whose middle is in a range of bytes. */
  public record Slice(FileTask file, long start, long end) implements Serializable {
    public static Slice whole(FileTask file) {
      return new Slice(file, 0, file.file().stored().size());
    }
  }

  public ScanTask(ScanPlan plan, Filter filter, List<Slice> slices, List<InlinedRow> inlinedRows) {
    this(plan.selection(), filter, slices, inlinedRows, UpdatedRows.NONE);
  }

  String changeType(long snapshot, long rowId) {
    boolean deleted = selection.kind() == RowSelection.Kind.DELETED;
    if (updates.contains(snapshot, rowId)) {
      return deleted ? "update_preimage" : "update_postimage";
    }
    return deleted ? "delete" : "insert";
  }

  ScanTask with(UpdatedRows newUpdates) {
    return new ScanTask(selection, filter, slices, inlinedRows, newUpdates);
  }
}
