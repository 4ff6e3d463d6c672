package dev.pintail.internal.commit;

import static java.util.Objects.requireNonNull;

import dev.pintail.internal.catalog.Catalog;
import dev.pintail.internal.catalog.connection.CatalogSession;
import dev.pintail.internal.catalog.connection.Writes;
import dev.pintail.internal.catalog.store.FileListing;
import dev.pintail.internal.catalog.store.SnapshotStore;
import dev.pintail.internal.catalog.store.TableHistory;
import dev.pintail.internal.catalog.store.TableStatsStore;
import dev.pintail.internal.catalog.store.TableStatsStore.ColumnTotals;
import dev.pintail.internal.catalog.store.TableStatsStore.TableStats;
import dev.pintail.model.Column;
import dev.pintail.model.TableId;
import dev.pintail.model.Type;
import dev.pintail.model.value.FileSizes;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.TreeSet;

/** Takes values that no file holds any more out of the bounds of whole tables. */
public final class TableBounds {
  private final Catalog catalog;
  private final CatalogSession session;
  private final Map<TableId, FileSizes> filesBefore;

  /** Under the write lock, before files are taken out of the catalog. */
  public TableBounds(Catalog catalog, CatalogSession session) {
    this.catalog = catalog;
    this.session = session;
    this.filesBefore = FileListing.sizesByTable(session);
  }

  /** Narrows the bounds of the tables that have lost files since. */
  public void narrow() {
    Map<TableId, FileSizes> filesNow = FileListing.sizesByTable(session);
    for (TableId tableId : new TreeSet<>(filesBefore.keySet())) {
      if (!Objects.equals(filesBefore.get(tableId), filesNow.get(tableId))) {
        narrow(tableId);
      }
    }
  }

  private void narrow(TableId tableId) {
    TableStatsStore.lock(session, tableId);
    List<Long> loose = TableStatsStore.columnsWithLooseBounds(session, tableId);
    if (loose.isEmpty()) {
      return;
    }
    TableStats before = TableStatsStore.read(session, tableId).get();
    TableHistory history = TableHistory.read(session, tableId);
    Map<Long, Type> types =
        Column.leafTypes(history.columnsAt(SnapshotStore.latest(session).get().id()));
    List<Map<Long, ColumnRange>> inlined =
        catalog.inlined().load(session, tableId, List.of(), -1).stream()
            .filter(table -> !table.rows().isEmpty())
            .map(ColumnTotalsUpdate::rangesOf)
            .toList();
    Map<Long, ColumnTotals> columns = new TreeMap<>(before.columns());
    for (long id : loose) {
      ColumnTotals stored = requireNonNull(columns.remove(id));
      Type type = types.get(id);
      // A dropped column needs no bounds, and those of a retyped one are in several types.
      if (type != null && history.keptItsType(id)) {
        ColumnRange range = ColumnRange.stored(stored, type, type);
        range.narrowTo(rangeLeft(tableId, id, type, inlined));
        columns.compute(id, (key, none) -> range.totals());
      }
    }
    Writes writes = new Writes();
    TableStatsStore.write(
        writes, tableId, before, new TableStats(before.totals(), columns), catalog.version());
    writes.applyTo(session);
  }

  private ColumnRange rangeLeft(
      TableId tableId, long columnId, Type type, List<Map<Long, ColumnRange>> inlined) {
    ColumnRange left = new ColumnRange(type);
    TableStatsStore.boundsOfFiles(session, tableId, columnId).forEach(left::addFile);
    for (Map<Long, ColumnRange> ranges : inlined) {
      ColumnRange range = ranges.get(columnId);
      if (range == null) {
        left.forget();
      } else {
        left.addRange(range);
      }
    }
    return left;
  }
}
