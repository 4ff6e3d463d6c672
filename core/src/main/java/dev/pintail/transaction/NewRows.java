package dev.pintail.transaction;

import static java.util.Objects.requireNonNull;

import dev.pintail.internal.catalog.store.TableStatsStore.TableStats;
import dev.pintail.internal.catalog.store.TableStatsStore.Totals;
import dev.pintail.internal.commit.Attempt;
import dev.pintail.internal.scan.ScanPlanner;
import dev.pintail.internal.transaction.NewFile;
import dev.pintail.internal.transaction.TableChanges;
import dev.pintail.internal.transaction.Workspace;
import dev.pintail.model.Table;
import dev.pintail.model.TableId;
import dev.pintail.model.file.InlinedRow;
import dev.pintail.model.file.InternalColumns;
import dev.pintail.model.file.LoadedFile;
import dev.pintail.model.file.RowIds;
import dev.pintail.model.file.TableLayout;
import dev.pintail.scan.RowSelection;
import dev.pintail.scan.ScanPlan;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * The rows that a transaction has written to a table, whose ids are provisional until it commits.
 */
public final class NewRows {
  private final Workspace workspace;
  private final TableId tableId;

  NewRows(Workspace workspace, TableId tableId) {
    this.workspace = workspace;
    this.tableId = tableId;
  }

  /** The id of the next row to be inserted. One statement's rows take successive ids. */
  public long nextId() {
    return changes().nextProvisionalRowId;
  }

  public boolean hasChangedTable() {
    return !tableId.isCommitted() || !changes().isEmpty();
  }

  /**
   * Holds every row that has been written since {@link #nextId} gave {@code mark}, and may hold
   * others. It reads no committed row, so it makes no rival's delete a conflict.
   */
  public ScanPlan planSince(long mark) {
    Table table = workspace.table(tableId);
    TableLayout layout = changes().overlay(TableLayout.EMPTY, table, workspace.base.id());
    RowSelection live = RowSelection.liveAt(workspace.base.id());
    return new ScanPlan(
        table.columns(),
        live,
        layout.files().stream()
            .filter(file -> file.rowIdStart() != null && file.rowIdStart() >= mark)
            .flatMap(file -> ScanPlanner.task(layout, file, live).stream())
            .toList(),
        List.copyOf(changes().newRows));
  }

  /**
   * Runs a delete of rows that were chosen by id, to make way for new ones. What a rival inserts
   * meanwhile cannot be among them, and so is no conflict.
   */
  public void makeWay(Runnable deleteById) {
    boolean dependedOnAbsence = changes().triedToDelete;
    deleteById.run();
    changes().triedToDelete = dependedOnAbsence;
  }

  /** For use once the attempt has written the table's rows. */
  Numbering numbering(Attempt attempt, TableId finalTableId, List<LoadedFile> files) {
    Totals totals = attempt.stats.getOrDefault(finalTableId, TableStats.NONE).totals();
    return new Numbering(changes(), totals == null ? 0 : totals.nextRowId(), files);
  }

  private TableChanges changes() {
    return workspace.tableChanges.getOrDefault(tableId, new TableChanges());
  }

  /** The ids that one try at a commit has given to the rows. */
  static final class Numbering {
    private final TableChanges changes;
    private final long limit;

    /** The provisional ids that the commit numbers, from the first of each run to its end. */
    private final NavigableMap<Long, Long> runs = new TreeMap<>();

    private final RowIds intact;

    /** Whether the transaction has written rows that belong to no file. */
    private final boolean hasOtherRows;

    private Numbering(TableChanges changes, long limit, List<LoadedFile> files) {
      this.changes = changes;
      this.limit = limit;
      List<RowIds.Range> untouched = new ArrayList<>();
      for (NewFile added : changes.newFiles) {
        Long first = added.file().rowIdStart();
        if (first != null && first >= InternalColumns.FIRST_PROVISIONAL_ROW_ID) {
          runs.put(first, first + added.file().recordCount());
          RoaringBitmap deleted =
              changes.fileDeletes.getOrDefault(added.file().id(), new RoaringBitmap());
          long from = first;
          for (int position : deleted) {
            untouched.add(new RowIds.Range(from, first + position));
            from = first + position + 1;
          }
          untouched.add(new RowIds.Range(from, first + added.file().recordCount()));
        }
      }
      for (InlinedRow row : changes.newRows) {
        if (row.rowId() >= InternalColumns.FIRST_PROVISIONAL_ROW_ID) {
          runs.put(row.rowId(), row.rowId() + 1);
          untouched.add(new RowIds.Range(row.rowId(), row.rowId() + 1));
        }
      }
      this.intact = new RowIds(untouched);
      this.hasOtherRows =
          !new RowIds(
                  files.stream()
                      .flatMap(file -> Stream.ofNullable(file.rowIds()))
                      .flatMap(ids -> ids.ranges().stream())
                      .toList())
              .containsAll(intact);
    }

    long limit() {
      return limit;
    }

    /**
     * Null if they cannot be told. An update gives an uncommitted row another id, so one that is
     * gone may live on among the transaction's other rows.
     */
    @Nullable RowIds finalIds(@Nullable RowIds ids) {
      if (ids == null || (hasOtherRows && !intact.containsAll(ids.provisional()))) {
        return null;
      }
      List<RowIds.Range> found = new ArrayList<>(ids.committed().ranges());
      for (RowIds.Range range : ids.provisional().ranges()) {
        Long from = runs.floorKey(range.first());
        for (Map.Entry<Long, Long> run :
            runs.subMap(from == null ? range.first() : from, range.end()).entrySet()) {
          long shift = requireNonNull(changes.finalRowIds.get(run.getKey())) - run.getKey();
          found.add(
              new RowIds.Range(
                  Math.max(range.first(), run.getKey()) + shift,
                  Math.min(range.end(), run.getValue()) + shift));
        }
      }
      return new RowIds(found);
    }
  }
}
