package dev.pintail.internal.transaction;

import static dev.pintail.model.ChangeKind.DELETED_FROM_TABLE;
import static dev.pintail.model.ChangeKind.INLINED_DELETE;
import static dev.pintail.model.ChangeKind.INLINED_INSERT;
import static dev.pintail.model.ChangeKind.INSERTED_INTO_TABLE;

import dev.pintail.model.ChangeSummary;
import dev.pintail.model.Filter;
import dev.pintail.model.SnapshotInfo;
import dev.pintail.model.Table;
import dev.pintail.model.TableId;
import dev.pintail.scan.History;
import dev.pintail.scan.RowSelection;
import java.util.List;
import java.util.stream.Stream;

/** A read of a snapshot before a transaction's own. The commit looks only at later rivals. */
public record EarlierRead(Table table, Filter filter, long snapshot, boolean isDropped) {
  /** True only if it is certain that the read has missed nothing but blind appends that stay. */
  public boolean stillHolds(History history) {
    List<SnapshotInfo> since = history.snapshots(snapshot, history.newest());
    if (since.size() <= history.newest() - snapshot) {
      return false;
    }
    if (since.stream().skip(1).map(SnapshotInfo::changes).noneMatch(this::mayMatter)) {
      return true;
    }
    History.ChangeFeed feed = history.at(history.newest()).changesSince(snapshot + 1, table);
    return Stream.of(RowSelection.Kind.INSERTED, RowSelection.Kind.DELETED)
        .allMatch(side -> feed.plan(side, filter).maxRows() == 0);
  }

  private boolean mayMatter(ChangeSummary changes) {
    TableId id = table.id();
    boolean inserts = changes.has(INSERTED_INTO_TABLE, id) || changes.has(INLINED_INSERT, id);
    return !changes.complete()
        || changes.has(DELETED_FROM_TABLE, id)
        || changes.has(INLINED_DELETE, id)
        || (inserts && (isDropped || !changes.appendsBlindly(id)));
  }
}
