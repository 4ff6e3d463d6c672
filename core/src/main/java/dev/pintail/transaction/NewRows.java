package dev.pintail.transaction;

import dev.pintail.internal.scan.ScanPlanner;
import dev.pintail.internal.transaction.ChangeLog;
import dev.pintail.internal.transaction.TableChanges;
import dev.pintail.model.Table;
import dev.pintail.model.TableId;
import dev.pintail.model.file.TableLayout;
import dev.pintail.scan.RowSelection;
import dev.pintail.scan.ScanPlan;
import java.util.List;

/**
 * The rows that a transaction has written to a table, whose ids are provisional until it commits.
 */
public final class NewRows {
  private final ChangeLog log;
  private final TableId tableId;

  NewRows(ChangeLog log, TableId tableId) {
    this.log = log;
    this.tableId = tableId;
  }

  /** The id of the next row to be inserted. One statement's rows take successive ids. */
  public long nextId() {
    return log.takeRowIds(tableId, 0);
  }

  /**
   * Holds every row that has been written since {@link #nextId} gave {@code mark}, and may hold
   * others. It reads no committed row.
   */
  public ScanPlan planSince(long mark) {
    Table table = log.table(tableId);
    TableLayout layout = changes().overlay(TableLayout.EMPTY, table, log.base.id());
    RowSelection live = RowSelection.liveAt(log.base.id());
    return new ScanPlan(
        table.columns(),
        live,
        layout.files().stream()
            .filter(file -> file.rowIdStart() != null && file.rowIdStart() >= mark)
            .flatMap(file -> ScanPlanner.task(layout, file, live).stream())
            .toList(),
        List.copyOf(changes().newRows));
  }

  private TableChanges changes() {
    return log.changesTo(tableId);
  }
}
