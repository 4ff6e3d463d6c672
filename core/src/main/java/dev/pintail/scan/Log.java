package dev.pintail.scan;

import static java.util.stream.Collectors.toSet;

import dev.pintail.internal.catalog.Catalog;
import dev.pintail.internal.catalog.store.ObjectNames;
import dev.pintail.internal.catalog.store.ObjectNames.Naming;
import dev.pintail.internal.catalog.store.TableHistory;
import dev.pintail.internal.scan.Alterations;
import dev.pintail.model.ChangeKind;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.ObjectId;
import dev.pintail.model.SnapshotInfo;
import dev.pintail.model.TableId;
import dev.pintail.model.TableName;
import dev.pintail.scan.LogEntry.Action;
import dev.pintail.scan.LogEntry.Change;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A lake's snapshots as people read them: newest first, with names in place of ids. */
public final class Log {
  private static final int FIRST_PAGE = 256;

  private final Catalog catalog;
  private final History history;
  private final ObjectNames names;
  private final Map<TableId, TableHistory> tableHistories = new HashMap<>();

  Log(Catalog catalog, History history) {
    this.catalog = catalog;
    this.history = history;
    this.names = catalog.read(ObjectNames::read);
  }

  /**
   * The newest snapshots of a span, without row counts. No file is read.
   *
   * @param table keeps only what was done to the tables that have had this name
   */
  public List<LogEntry> entries(long first, long last, @Nullable TableName table, long limit) {
    Set<ObjectId> wanted = table == null ? Set.of() : tablesNamed(table);
    List<LogEntry> entries = new ArrayList<>();
    long end = Math.min(last, history.newest());
    for (long page = FIRST_PAGE; end >= first && entries.size() < limit; end -= page, page *= 2) {
      List<SnapshotInfo> snapshots = history.snapshots(Math.max(first, end - page + 1), end);
      for (int i = snapshots.size() - 1; i >= 0 && entries.size() < limit; i--) {
        List<Change> changes =
            changes(snapshots.get(i)).stream()
                .filter(change -> table == null || wanted.contains(change.objectId()))
                .toList();
        if (table == null || !changes.isEmpty()) {
          entries.add(new LogEntry(snapshots.get(i), changes));
        }
      }
    }
    return entries;
  }

  ObjectNames names() {
    return names;
  }

  private Set<ObjectId> tablesNamed(TableName table) {
    Set<ObjectId> ids =
        names.all().stream()
            .filter(naming -> naming.isTable(table))
            .map(Naming::id)
            .collect(toSet());
    if (ids.isEmpty()) {
      throw ErrorCode.NOT_FOUND.error("Table \"%s\" does not exist in any snapshot.", table);
    }
    return ids;
  }

  private List<Change> changes(SnapshotInfo info) {
    long snapshot = info.snapshot().id();
    Set<Change> changes = new LinkedHashSet<>();
    for (Naming given : names.givenAt(snapshot)) {
      String former =
          names.at(given.id(), snapshot - 1).map(naming -> "from " + naming.name()).orElse(null);
      Action action = former == null ? Action.CREATED : Action.RENAMED;
      changes.add(new Change(action, given.kind(), given.id(), given.fullName(), former, null));
    }
    for (ChangeKind kind : info.changes().entries().keySet()) {
      if (!kind.holdsName()) {
        info.changes()
            .values(kind)
            .forEach(id -> changes.add(change(kind, Long.parseLong(id), snapshot)));
      }
    }
    return changes.stream().sorted(Comparator.comparing(Change::action)).toList();
  }

  private Change change(ChangeKind entry, long number, long snapshot) {
    Action action =
        switch (entry) {
          case ALTERED_TABLE, ALTERED_VIEW -> Action.ALTERED;
          case INSERTED_INTO_TABLE, DELETED_FROM_TABLE, INLINED_INSERT, INLINED_DELETE ->
              Action.CHANGED;
          case INLINE_FLUSH -> Action.FLUSHED;
          case MERGE_ADJACENT, COMPACTED_TABLE -> Action.MERGED;
          case REWRITE_DELETE -> Action.REWROTE;
          default -> Action.DROPPED;
        };
    String kind =
        switch (entry) {
          case DROPPED_SCHEMA -> "schema";
          case DROPPED_VIEW, ALTERED_VIEW -> "view";
          case DROPPED_SCALAR_MACRO, DROPPED_TABLE_MACRO -> "macro";
          default -> "table";
        };
    ObjectId id = ObjectId.of(kind, number);
    // Expiry forgets the name of what no snapshot sees.
    String name = names.at(id, snapshot).map(Naming::fullName).orElse("#" + id);
    String detail =
        entry == ChangeKind.ALTERED_TABLE
            ? Alterations.describe(tableHistory(new TableId(number)), snapshot)
            : null;
    return new Change(action, kind, id, name, detail, null);
  }

  private TableHistory tableHistory(TableId id) {
    return tableHistories.computeIfAbsent(
        id, unused -> catalog.read(session -> TableHistory.read(session, id)));
  }
}
