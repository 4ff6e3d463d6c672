package dev.pintail.internal.scan;

import static java.util.stream.Collectors.toMap;

import dev.pintail.model.file.DataFile;
import dev.pintail.model.file.InlinedRow;
import dev.pintail.model.file.TableLayout;
import dev.pintail.scan.ChangeCounter;
import dev.pintail.scan.DeleteFileCodec;
import dev.pintail.scan.FileTask;
import dev.pintail.scan.RowSelection;
import dev.pintail.scan.RowTotals;
import dev.pintail.scan.ScanPlan;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;

/**
 * Counts the rows that some snapshots changed in one table. A data file is read only if it holds
 * rows of several snapshots, or a snapshot may have updated rows.
 */
public final class ChangeCounts {
  private final TableLayout layout;
  private final NavigableSet<Long> snapshots;
  private final ChangeCounter counter;
  private final RowSelection insertions;
  private final RowSelection deletions;

  public ChangeCounts(TableLayout layout, NavigableSet<Long> snapshots, ChangeCounter counter) {
    this.layout = layout;
    this.snapshots = snapshots;
    this.counter = counter;
    this.insertions =
        new RowSelection(RowSelection.Kind.INSERTED, snapshots.first(), snapshots.last(), Set.of());
    this.deletions =
        new RowSelection(RowSelection.Kind.DELETED, snapshots.first(), snapshots.last(), Set.of());
  }

  public Map<Long, RowTotals> bySnapshot() {
    DeleteFileCodec codec = counter.deleteFiles();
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
      counter
          .countRows(new ScanPlan(List.of(), insertions, withHistory, List.of()))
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
            : counter.countUpdates(
                new ScanPlan(
                    List.of(), insertions, insertedFiles(mixed), inlinedRows(insertions, mixed)),
                new ScanPlan(List.of(), deletions, mayHoldUpdates, inlinedRows(deletions, mixed)));
    return snapshots.stream()
        .collect(
            toMap(
                snapshot -> snapshot,
                snapshot ->
                    RowTotals.ofVersions(
                        begun.getOrDefault(snapshot, 0L),
                        ended.getOrDefault(snapshot, 0L),
                        updated.getOrDefault(snapshot, 0L))));
  }

  private List<FileTask> files(RowSelection selection) {
    return layout.files().stream()
        .flatMap(file -> ScanPlanner.task(layout, file, selection).stream())
        .toList();
  }

  private List<FileTask> insertedFiles(NavigableSet<Long> wanted) {
    return files(insertions).stream()
        .filter(
            task ->
                !wanted
                    .subSet(task.file().begin(), true, task.file().lastSnapshot(), true)
                    .isEmpty())
        .toList();
  }

  private List<InlinedRow> inlinedRows(RowSelection selection, Set<Long> wanted) {
    return layout.inlinedTables().stream()
        .flatMap(table -> table.rows().stream())
        .filter(row -> wanted.contains(selection.snapshotOf(row)))
        .toList();
  }
}
