package dev.pintail.bridge.internal.view;

import dev.pintail.model.ChangeKind;
import dev.pintail.model.ChangeSummary;
import dev.pintail.model.Names;
import dev.pintail.model.SnapshotInfo;
import dev.pintail.model.Table;
import dev.pintail.model.TableName;
import dev.pintail.scan.History;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Finds the snapshots at which a table may have changed. */
public final class Versions {
  private Versions() {}

  /**
   * Oldest first. The table need not exist at all of them.
   *
   * @param after the last snapshot to leave out, or -1
   */
  public static List<SnapshotInfo> of(History history, TableName name, Table table, long after) {
    String created = Names.quote(name.schema()) + "." + Names.quote(name.name());
    List<SnapshotInfo> versions = new ArrayList<>();
    long expected = after + 1;
    for (SnapshotInfo info : history.snapshots(after + 1, Long.MAX_VALUE)) {
      long id = info.snapshot().id();
      ChangeSummary changes = info.changes();
      // What the expired snapshots before this one did is no longer known.
      if (id != expected
          || !changes.complete()
          || changes.values(ChangeKind.CREATED_TABLE).contains(created)
          || Arrays.stream(ChangeKind.values()).anyMatch(kind -> changes.has(kind, table.id()))) {
        versions.add(info);
      }
      expected = id + 1;
    }
    return versions;
  }
}
