package dev.pintail.transaction;

import dev.pintail.internal.transaction.ChangeLog;
import dev.pintail.internal.transaction.LoadCommit;
import dev.pintail.internal.transaction.TableChange;
import dev.pintail.model.Table;
import dev.pintail.model.TableId;
import dev.pintail.model.file.LoadedFile;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The files that have been loaded into one table, as a transaction sees them: for each path, its
 * last content. A change to them is kept only if the transaction makes a snapshot.
 */
public final class LoadedFiles {
  private final ChangeLog log;
  private final TableId tableId;

  LoadedFiles(ChangeLog log, TableId tableId) {
    this.log = log;
    this.tableId = tableId;
  }

  /** By path. */
  public Map<String, LoadedFile> all() {
    return log.changesTo(tableId).overlay(log.committedLoads(tableId));
  }

  /** Its row ids may be provisional. */
  public void put(LoadedFile file) {
    set(file.path(), file);
  }

  public void remove(String path) {
    set(path, null);
  }

  /** For when the table has no row left from the time of any load. */
  public void forgetAll() {
    boolean obsolete = tableId.isCommitted() && log.changesTo(tableId).isEmpty();
    all().keySet().forEach(path -> log.add(new TableChange.SetLoad(tableId, path, null, obsolete)));
  }

  public NewRows newRows() {
    return new NewRows(log, tableId);
  }

  /** Goes back to the files that a table, which may be a dropped one, had at a snapshot. */
  public void restore(Table then, long snapshotId) {
    all().keySet().forEach(this::remove);
    for (LoadedFile file : read(then.id(), snapshotId).values()) {
      // In another table, the rows have new ids.
      put(then.id().equals(tableId) ? file : file.withRows(null, newRows().nextId()));
    }
  }

  /**
   * Undoes what one snapshot has done to the list.
   *
   * @param emptied whether it left the table empty, for which a later load has forgotten the files
   */
  public void revert(long snapshotId, boolean emptied) {
    Map<String, LoadedFile> earlier = read(tableId, snapshotId - 1);
    Map<String, LoadedFile> later = read(tableId, snapshotId);
    Map<String, LoadedFile> current = all();
    for (String path : LoadCommit.changedPaths(earlier, later)) {
      LoadedFile now = current.get(path);
      if (Objects.equals(now, later.get(path))) {
        set(path, earlier.get(path));
      } else if (now != null) {
        put(now.partlyReverted());
      }
    }
    if (emptied) {
      earlier.keySet().removeAll(all().keySet());
      earlier.values().forEach(this::put);
    }
  }

  private void set(String path, @Nullable LoadedFile file) {
    log.add(new TableChange.SetLoad(tableId, path, file, false));
  }

  private Map<String, LoadedFile> read(TableId table, long snapshot) {
    return LoadCommit.byPath(LoadCommit.read(log.catalog, table, snapshot));
  }
}
