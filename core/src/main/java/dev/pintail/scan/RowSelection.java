package dev.pintail.scan;

import dev.pintail.model.file.DataFile;
import dev.pintail.model.file.InlinedRow;
import java.io.Serializable;
import java.util.Set;

/**
 * Which versions of a table's rows a scan returns.
 *
 * @param first the first snapshot of the span, inclusive
 * @param last the snapshot to read or the last of the span, inclusive
 * @param skipped snapshots of the span that only moved rows between files
 */
public record RowSelection(Kind kind, long first, long last, Set<Long> skipped)
    implements Serializable {
  /** What the rows have in common. */
  public enum Kind {
    /** They exist at the last snapshot. */
    LIVE,
    /** They were written in the span, whether or not they were deleted since. */
    INSERTED,
    /** They were deleted in the span. */
    DELETED
  }

  public RowSelection {
    skipped = Set.copyOf(skipped);
  }

  public static RowSelection liveAt(long snapshot) {
    return new RowSelection(Kind.LIVE, 0, snapshot, Set.of());
  }

  /** Every row that was written up to the snapshot. */
  public static RowSelection writtenUpTo(long snapshot) {
    return new RowSelection(Kind.INSERTED, 0, snapshot, Set.of());
  }

  /** Whether the snapshot is in the span, and not skipped. */
  public boolean covers(long snapshot) {
    return snapshot >= first && snapshot <= last && !skipped.contains(snapshot);
  }

  public boolean selects(InlinedRow row) {
    return switch (kind) {
      case LIVE -> row.isVisibleAt(last);
      case INSERTED -> covers(row.begin());
      case DELETED -> covers(row.end());
    };
  }

  /** The snapshot to report for a selected row. */
  public long snapshotOf(InlinedRow row) {
    return kind == Kind.DELETED ? row.end() : row.begin();
  }

  /** Whether a reader must compare each row's snapshot column with the span. */
  public boolean splits(DataFile file) {
    if (kind == Kind.DELETED || file.begin() == file.lastSnapshot()) {
      return false;
    }
    return file.begin() < first
        || file.lastSnapshot() > last
        || skipped.stream()
            .anyMatch(snapshot -> snapshot >= file.begin() && snapshot <= file.lastSnapshot());
  }
}
