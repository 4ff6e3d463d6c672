package dev.pintail.internal.commit;

import dev.pintail.internal.catalog.Catalog;
import dev.pintail.internal.catalog.ServerAppends;
import dev.pintail.internal.catalog.Tip;
import dev.pintail.internal.catalog.store.TableStatsStore.ColumnTotals;
import dev.pintail.internal.transaction.TableChanges;
import dev.pintail.internal.transaction.Workspace;
import dev.pintail.model.Snapshot;
import dev.pintail.model.Table;
import dev.pintail.model.TableId;
import dev.pintail.model.file.InlinedRow;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A transaction that has only inlined a few new rows into one table, which it has not read. Nothing
 * but a change of definitions or options can conflict with it, so the catalog can commit it alone.
 */
record SmallAppend(Workspace workspace, Table table, List<InlinedRow> rows) {
  /** Null for any other transaction. */
  static @Nullable SmallAppend of(Workspace workspace) {
    if (workspace.revision != workspace.appends
        || workspace.tableChanges.size() != 1
        || workspace.options.requiresCommitMessage()) {
      return null;
    }
    Map.Entry<TableId, TableChanges> only = workspace.tableChanges.entrySet().iterator().next();
    List<InlinedRow> rows = only.getValue().newRows;
    return rows.isEmpty()
            || rows.size() > ServerAppends.MAX_ROWS
            || workspace.hasRead(only.getKey())
        ? null
        : new SmallAppend(workspace, workspace.table(only.getKey()), rows);
  }

  /** Empty if nothing was committed, and {@link Commit} has to do it. */
  Optional<Snapshot> tryCommit() {
    ServerAppends server = workspace.catalog.serverAppends();
    ServerAppends.Target target = server.target(table.id(), workspace.base.schemaVersion());
    if (target == null) {
      return Optional.empty();
    }
    List<ColumnTotals> ranges = ColumnTotalsUpdate.ofRows(table, target.leaves(), rows);
    if (ranges.size() != target.leaves().size()) {
      return Optional.empty();
    }
    Tip.Head presumed = new Tip.Head(workspace.base, workspace.baseOptions);
    Optional<Snapshot> made =
        server.tryCommit(
            new ServerAppends.Append(target, presumed, rows, ranges, workspace.commitInfo),
            workspace.options.settings());
    if (made.isPresent()) {
      workspace.catalog.tip().saw(new Tip.Head(made.get(), presumed.options()));
    }
    return made;
  }

  /** Under the lock of the ordinary commit; gives what to run if that succeeds. */
  Runnable prepareNext(Attempt attempt) {
    Catalog catalog = workspace.catalog;
    long schemaVersion = workspace.base.schemaVersion();
    return catalog
        .newestInlinedTable(attempt.session, table.id(), attempt.head)
        .filter(inlined -> attempt.snapshot().schemaVersion() == schemaVersion)
        .map(
            inlined ->
                catalog.serverAppends().prepareFor(attempt.session, table, inlined, schemaVersion))
        .orElse(() -> {});
  }
}
