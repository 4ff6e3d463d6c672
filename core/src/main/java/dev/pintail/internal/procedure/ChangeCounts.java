package dev.pintail.internal.procedure;

import static dev.pintail.scan.RowSelection.Kind.DELETED;
import static dev.pintail.scan.RowSelection.Kind.INSERTED;
import static java.util.stream.Collectors.toSet;

import dev.pintail.internal.scan.ScanPlanner;
import dev.pintail.maintenance.JobRunner;
import dev.pintail.model.ChangeKind;
import dev.pintail.model.ObjectId;
import dev.pintail.model.Table;
import dev.pintail.model.file.DataFile;
import dev.pintail.model.file.InlinedRow;
import dev.pintail.model.file.TableLayout;
import dev.pintail.scan.DeleteFileCodec;
import dev.pintail.scan.FileTask;
import dev.pintail.scan.History;
import dev.pintail.scan.LogEntry;
import dev.pintail.scan.LogEntry.Action;
import dev.pintail.scan.LogEntry.Change;
import dev.pintail.scan.RowSelection;
import dev.pintail.scan.RowTotals;
import dev.pintail.scan.ScanPlan;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;

/**
 * Counts the rows that some snapshots changed in one table. A data file is read only if it holds
 * rows of several snapshots, or a snapshot may have updated rows.
 */
record ChangeCounts(TableLayout layout, NavigableSet<Long> snapshots, JobRunner runner) {
  /** The same entries, with row counts wherever expiry has left the rows to count. */
  static List<LogEntry> addTo(History history, List<LogEntry> entries, JobRunner runner) {
    Set<Long> listed = entries.stream().map(entry -> entry.info().snapshot().id()).collect(toSet());
    Map<ObjectId, NavigableSet<Long>> countable = new HashMap<>();
    for (LogEntry entry : entries) {
      long id = entry.info().snapshot().id();
      for (Change change : entry.changes()) {
        // A file that a snapshot emptied is kept only as long as the snapshot before it.
        if (change.action() == Action.CHANGED
            && (!entry.info().changes().has(ChangeKind.DELETED_FROM_TABLE, change.objectId())
                || listed.contains(id - 1)
                || history.has(id - 1))) {
          countable.computeIfAbsent(change.objectId(), unused -> new TreeSet<>()).add(id);
        }
      }
    }
    History.Version newest = history.at(history.newest());
    Map<ObjectId, Map<Long, RowTotals>> totals = new HashMap<>();
    countable.forEach(
        (tableId, snapshots) -> {
          boolean lives = newest.definitions().findTable(tableId).isPresent();
          History.Version version = lives ? newest : history.at(snapshots.last());
          Table table = version.definitions().findTable(tableId).orElse(null);
          if (table != null && table.unsupported() == null) {
            totals.put(
                tableId, new ChangeCounts(version.layout(table), snapshots, runner).bySnapshot());
          }
        });
    return entries.stream().map(entry -> counted(entry, totals)).toList();
  }

  private static LogEntry counted(LogEntry entry, Map<ObjectId, Map<Long, RowTotals>> totals) {
    Set<Change> changes = new LinkedHashSet<>();
    for (Change change : entry.changes()) {
      RowTotals rows =
          totals.getOrDefault(change.objectId(), Map.of()).get(entry.info().snapshot().id());
      changes.add(
          rows == null || change.action() != Action.CHANGED ? change : change.counted(rows));
    }
    return new LogEntry(entry.info(), List.copyOf(changes));
  }

  private Map<Long, RowTotals> bySnapshot() {
    RowSelection insertions = span(INSERTED);
    RowSelection deletions = span(DELETED);
    DeleteFileCodec codec = runner.deleteFiles();
    Map<Long, Long> begun = new HashMap<>();
    List<FileTask> withHistory = new ArrayList<>();
    for (FileTask task : insertedFiles(snapshots)) {
      DataFile file = task.file();
      if (file.begin() == file.lastSnapshot()) {
        long rows = file.recordCount() - task.excluded(insertions, codec).getLongCardinality();
        begun.merge(file.begin(), rows, Long::sum);
      } else {
        withHistory.add(task);
      }
    }
    if (!withHistory.isEmpty()) {
      runner
          .countBySnapshot(new ScanPlan(List.of(), insertions, withHistory, List.of()), null)
          .forEach((snapshot, rows) -> begun.merge(snapshot, rows, Long::sum));
    }
    inlinedRows(insertions, snapshots).forEach(row -> begun.merge(row.begin(), 1L, Long::sum));

    Map<Long, Long> ended = new HashMap<>();
    NavigableSet<Long> mixed = new TreeSet<>();
    List<FileTask> mayHoldUpdates = new ArrayList<>();
    for (FileTask task : files(deletions)) {
      Map<Long, Long> counts = task.deleted(deletions, codec).countsByStamp();
      counts.forEach((snapshot, rows) -> ended.merge(snapshot, rows, Long::sum));
      if (counts.keySet().stream().anyMatch(begun::containsKey)) {
        mayHoldUpdates.add(task);
      }
    }
    inlinedRows(deletions, snapshots).forEach(row -> ended.merge(row.end(), 1L, Long::sum));

    snapshots.stream().filter(begun::containsKey).filter(ended::containsKey).forEach(mixed::add);
    Map<Long, Long> updated =
        mixed.isEmpty()
            ? Map.of()
            : runner.countBySnapshot(
                new ScanPlan(
                    List.of(), insertions, insertedFiles(mixed), inlinedRows(insertions, mixed)),
                new ScanPlan(List.of(), deletions, mayHoldUpdates, inlinedRows(deletions, mixed)));
    Map<Long, RowTotals> totals = new HashMap<>();
    for (long id : snapshots) {
      long both = updated.getOrDefault(id, 0L);
      totals.put(
          id, RowTotals.ofVersions(begun.getOrDefault(id, 0L), ended.getOrDefault(id, 0L), both));
    }
    return totals;
  }

  private RowSelection span(RowSelection.Kind kind) {
    return new RowSelection(kind, snapshots.first(), snapshots.last(), Set.of());
  }

  private List<FileTask> files(RowSelection selection) {
    return layout.files().stream()
        .flatMap(file -> ScanPlanner.task(layout, file, selection).stream())
        .toList();
  }

  private List<FileTask> insertedFiles(NavigableSet<Long> wanted) {
    Predicate<DataFile> mayHoldWanted =
        file -> !wanted.subSet(file.begin(), true, file.lastSnapshot(), true).isEmpty();
    return files(span(INSERTED)).stream().filter(task -> mayHoldWanted.test(task.file())).toList();
  }

  private List<InlinedRow> inlinedRows(RowSelection selection, Set<Long> wanted) {
    return layout.inlinedTables().stream()
        .flatMap(table -> table.rows().stream())
        .filter(row -> wanted.contains(selection.snapshotOf(row)))
        .toList();
  }
}
