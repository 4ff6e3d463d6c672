package dev.pintail.transaction;

import static java.util.stream.Collectors.toSet;

import dev.pintail.catalog.LoadedFileStore;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.model.LoadedFile;
import dev.pintail.model.Table;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * The files that have been loaded into one table, as a transaction sees them. A change to them is
 * kept only if the transaction makes a snapshot.
 */
public final class LoadedFiles {
  private final Workspace workspace;
  private final long tableId;
  private final Set<LoadedFile> before;
  private final Set<LoadedFile> after;

  LoadedFiles(Workspace workspace, long tableId) {
    this.workspace = workspace;
    this.tableId = tableId;
    this.before = at(tableId, workspace.base.id());
    this.after = new LinkedHashSet<>(before);
  }

  public Set<LoadedFile> all() {
    return Set.copyOf(after);
  }

  public void add(LoadedFile file) {
    workspace.modify();
    after.add(file);
  }

  /** Goes back to the files that a table, which may be a dropped one, had at a snapshot. */
  public void restore(Table then, long snapshotId) {
    after.clear();
    after.addAll(at(then.id(), snapshotId));
  }

  /** Undoes what one snapshot has done to the list. */
  public void revert(long snapshotId) {
    Set<LoadedFile> earlier = at(tableId, snapshotId - 1);
    Set<LoadedFile> later = at(tableId, snapshotId);
    after.removeAll(without(later, earlier));
    after.addAll(without(earlier, later));
  }

  /** Two loads of one file must not both succeed, although their inserts do not clash. */
  void write(Attempt attempt) {
    Long id = attempt.findFinalId(tableId);
    if (id == null || after.equals(before) || workspace.definitions.findTable(tableId).isEmpty()) {
      return;
    }
    List<LoadedFile> added = without(after, before);
    if (tableId >= 0 && attempt.head.id() != workspace.base.id()) {
      Set<String> loadedMeanwhile =
          without(LoadedFileStore.read(attempt.session, id, attempt.head.id()), before).stream()
              .map(LoadedFile::sha256)
              .collect(toSet());
      for (LoadedFile file : added) {
        if (loadedMeanwhile.contains(file.sha256())) {
          throw new LakeException(
              ErrorCode.CONFLICT,
              "Transaction conflict: another transaction has loaded \"%s\" meanwhile. Nothing was committed; run the transaction again."
                  .formatted(file.path()));
        }
      }
    }
    without(before, after)
        .forEach(file -> LoadedFileStore.remove(attempt.writes, id, attempt.snapshotId, file));
    added.forEach(file -> LoadedFileStore.add(attempt.writes, id, attempt.snapshotId, file));
  }

  private Set<LoadedFile> at(long table, long snapshot) {
    return table < 0
        ? Set.of()
        : workspace.catalog.read(session -> LoadedFileStore.read(session, table, snapshot));
  }

  private static List<LoadedFile> without(Set<LoadedFile> files, Set<LoadedFile> others) {
    return files.stream().filter(file -> !others.contains(file)).toList();
  }
}
