package dev.pintail.scan;

import dev.pintail.model.Names;
import dev.pintail.model.ObjectId;
import dev.pintail.model.SnapshotInfo;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A snapshot, and what it did to each object. */
public record LogEntry(SnapshotInfo info, List<Change> changes) {
  /** What can be done to an object, in the order in which a snapshot's changes are listed. */
  public enum Action {
    DROPPED,
    CREATED,
    RENAMED,
    ALTERED,
    /** Rows were inserted, updated or deleted. */
    CHANGED,
    FLUSHED,
    MERGED,
    REWROTE;

    public String word() {
      return Names.fold(name());
    }

    public boolean isDefinition() {
      return compareTo(CHANGED) < 0;
    }
  }

  /**
   * One thing that a snapshot did.
   *
   * @param kind {@code schema}, {@code table}, {@code view} or {@code macro}
   * @param name with its schema, as it was at the snapshot
   * @param rows null unless rows were changed, and can still be counted
   */
  public record Change(
      Action action,
      String kind,
      ObjectId objectId,
      String name,
      @Nullable String detail,
      @Nullable RowTotals rows) {
    /** Such as {@code changed table main.orders: 3 rows inserted}. */
    public String summary() {
      String more = rows == null ? detail : rows.summary();
      String ending = more == null ? "" : (action == Action.RENAMED ? " " : ": ") + more;
      return "%s %s %s%s".formatted(action.word(), kind, name, ending);
    }

    public Change counted(RowTotals totals) {
      // The format records a flush of deletions as if it deleted rows.
      return totals.isZero()
          ? new Change(Action.FLUSHED, kind, objectId, name, null, null)
          : new Change(action, kind, objectId, name, detail, totals);
    }
  }
}
