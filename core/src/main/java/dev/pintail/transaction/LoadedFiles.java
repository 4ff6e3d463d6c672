package dev.pintail.transaction;

import static java.util.stream.Collectors.toSet;

import dev.pintail.internal.catalog.state.LoadedFileStore;
import dev.pintail.internal.commit.Attempt;
import dev.pintail.internal.transaction.Workspace;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.model.Table;
import dev.pintail.model.TableId;
import dev.pintail.model.file.InternalColumns;
import dev.pintail.model.file.LoadedFile;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The files that have been loaded into one table, as a transaction sees them: for each path, its
 * last content. A change to them is kept only if the transaction makes a snapshot.
 */
public final class LoadedFiles {
  private final Workspace workspace;
  private final TableId tableId;
  private final List<LoadedFile> stored;
  private final Map<String, LoadedFile> before;
  private final Map<String, LoadedFile> after;

  /** Whether the stored ones had lost their rows before this transaction began. */
  private boolean obsolete;

  LoadedFiles(Workspace workspace, TableId tableId) {
    this.workspace = workspace;
    this.tableId = tableId;
    this.stored = read(tableId, workspace.base.id());
    this.before = byPath(stored);
    this.after = new LinkedHashMap<>(before);
  }

  /** By path. */
  public Map<String, LoadedFile> all() {
    return new LinkedHashMap<>(after);
  }

  /** Its row ids may be provisional. */
  public void put(LoadedFile file) {
    workspace.modify();
    after.put(file.path(), file);
  }

  public void remove(String path) {
    after.remove(path);
  }

  /** For when the table has no row left from the time of any load. */
  public void forgetAll() {
    obsolete |= !newRows().hasChangedTable();
    after.clear();
  }

  public NewRows newRows() {
    return new NewRows(workspace, tableId);
  }

  /** Goes back to the files that a table, which may be a dropped one, had at a snapshot. */
  public void restore(Table then, long snapshotId) {
    after.clear();
    after.putAll(byPath(read(then.id(), snapshotId)));
    if (!then.id().equals(tableId)) {
      // The rows have new ids.
      after.replaceAll((path, file) -> file.withRows(null, newRows().nextId()));
    }
  }

  /**
   * Undoes what one snapshot has done to the list.
   *
   * @param emptied whether it left the table empty, for which a later load has forgotten the files
   */
  public void revert(long snapshotId, boolean emptied) {
    Map<String, LoadedFile> earlier = byPath(read(tableId, snapshotId - 1));
    Map<String, LoadedFile> later = byPath(read(tableId, snapshotId));
    for (String path : changedPaths(earlier, later)) {
      LoadedFile now = after.get(path);
      if (Objects.equals(now, later.get(path))) {
        after.compute(path, (unused, undone) -> earlier.get(path));
      } else if (now != null) {
        after.put(path, now.partlyReverted());
      }
    }
    if (emptied) {
      earlier.forEach(after::putIfAbsent);
    }
  }

  public void write(Attempt attempt) {
    TableId id = attempt.findFinalId(tableId);
    Set<String> paths = changedPaths(before, after);
    if (id == null || paths.isEmpty() || workspace.definitions.findTable(tableId).isEmpty()) {
      return;
    }
    if (tableId.isCommitted() && attempt.head.id() != workspace.base.id()) {
      yieldToRivals(paths, byPath(LoadedFileStore.read(attempt.session, id, attempt.head.id())));
    }
    // Dated back, so that reverting this snapshot does not bring back files without their rows.
    long end = obsolete ? workspace.base.id() : attempt.snapshotId;
    stored.stream()
        .filter(file -> paths.contains(file.path()))
        .forEach(file -> LoadedFileStore.remove(attempt.writes, id, end, file));
    List<LoadedFile> added =
        after.values().stream().filter(file -> paths.contains(file.path())).toList();
    for (LoadedFile file : withFinalRowIds(added, attempt, id)) {
      LoadedFileStore.add(attempt.writes, id, attempt.snapshotId, file);
    }
  }

  /** Two loads of one file must not both succeed, although their inserts do not clash. */
  private void yieldToRivals(Set<String> paths, Map<String, LoadedFile> head) {
    Set<String> theirs = changedPaths(before, head);
    Set<String> theirContent =
        theirs.stream()
            .flatMap(path -> Stream.ofNullable(head.get(path)))
            .map(LoadedFile::sha256)
            .collect(toSet());
    paths.removeIf(path -> obsolete && theirs.contains(path) && !after.containsKey(path));
    for (String path : paths) {
      LoadedFile ours = after.get(path);
      if (theirs.contains(path) || (ours != null && theirContent.contains(ours.sha256()))) {
        throw new LakeException(
            ErrorCode.CONFLICT,
            "Transaction conflict: another transaction has loaded \"%s\" meanwhile. Nothing was committed; run the transaction again."
                .formatted(path));
      }
    }
  }

  private List<LoadedFile> withFinalRowIds(
      List<LoadedFile> files, Attempt attempt, TableId finalId) {
    NewRows.Numbering numbering = newRows().numbering(attempt, finalId, files);
    return files.stream()
        .map(
            file ->
                file.rowIdLimit() < InternalColumns.FIRST_PROVISIONAL_ROW_ID
                        || file.rowIdLimit() == Long.MAX_VALUE
                    ? file
                    : file.withRows(numbering.finalIds(file.rowIds()), numbering.limit()))
        .toList();
  }

  private List<LoadedFile> read(TableId table, long snapshot) {
    return !table.isCommitted()
        ? List.of()
        : workspace.catalog.read(session -> LoadedFileStore.read(session, table, snapshot));
  }

  private static Map<String, LoadedFile> byPath(List<LoadedFile> files) {
    Map<String, LoadedFile> last = new LinkedHashMap<>();
    files.forEach(file -> last.put(file.path(), file));
    return last;
  }

  private static Set<String> changedPaths(
      Map<String, LoadedFile> one, Map<String, LoadedFile> other) {
    Set<String> paths = new HashSet<>(one.keySet());
    paths.addAll(other.keySet());
    paths.removeIf(path -> Objects.equals(one.get(path), other.get(path)));
    return paths;
  }
}
