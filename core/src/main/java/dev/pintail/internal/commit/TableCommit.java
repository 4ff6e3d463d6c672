package dev.pintail.internal.commit;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.pintail.internal.catalog.Catalog;
import dev.pintail.internal.catalog.connection.CatalogSession;
import dev.pintail.internal.catalog.store.DefinitionWriter;
import dev.pintail.internal.catalog.store.FileStore;
import dev.pintail.internal.catalog.store.MappingStore;
import dev.pintail.internal.catalog.store.TableStatsStore;
import dev.pintail.internal.catalog.store.TableStatsStore.TableStats;
import dev.pintail.internal.catalog.store.TableStatsStore.Totals;
import dev.pintail.internal.transaction.ChangeLog;
import dev.pintail.internal.transaction.NewFile;
import dev.pintail.internal.transaction.PreparedDeletes;
import dev.pintail.internal.transaction.TableChanges;
import dev.pintail.model.ChangeKind;
import dev.pintail.model.ChangeSummary;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.FileId;
import dev.pintail.model.MappingId;
import dev.pintail.model.Snapshot;
import dev.pintail.model.Table;
import dev.pintail.model.TableId;
import dev.pintail.model.file.DataFile;
import dev.pintail.model.file.InlinedRow;
import dev.pintail.model.file.InlinedTable;
import dev.pintail.model.file.Inlining;
import dev.pintail.model.file.InternalColumns;
import dev.pintail.model.file.NameMapping;
import dev.pintail.model.file.Projection;
import dev.pintail.model.file.TableLayout;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;

/** Writes a transaction's changes to the rows and files of one table. */
final class TableCommit {
  final Table table;
  final TableChanges changes;

  /** The entries that the commit gets for this table. */
  final Set<ChangeKind> kinds = EnumSet.noneOf(ChangeKind.class);

  private final ChangeLog log;
  private final Catalog catalog;
  private final Supplier<TableLayout> layout;
  private final List<NewFile> files;
  private final List<NewFile> inserts = new ArrayList<>();

  /** What the commit adds to the table's totals. */
  private long newRows;

  private long newBytes;

  /** The layout is the one whose files the changes name. An append never asks for it. */
  TableCommit(ChangeLog log, Table table, TableChanges changes, Supplier<TableLayout> layout) {
    this.log = log;
    this.catalog = log.catalog;
    this.table = table;
    this.changes = changes;
    this.layout = layout;
    this.files = changes.newFiles;
    if (!changes.newRows.isEmpty() && !catalog.inlined().canWrite(table.columns())) {
      throw ErrorCode.UNSUPPORTED.error(
          "Table \"%s\" was altered so that the rows added before cannot be inlined, which is not"
              + " supported. Commit the rows first.",
          table.name());
    }
    newRows = changes.newRows.size();
    for (NewFile added : files) {
      if (added.origin() == NewFile.Origin.INSERT) {
        inserts.add(added);
        newRows += added.file().recordCount();
      }
      if (added.origin() == NewFile.Origin.INSERT || added.origin() == NewFile.Origin.FLUSH) {
        newBytes += added.file().stored().size();
      }
    }
    note(ChangeKind.INSERTED_INTO_TABLE, !inserts.isEmpty());
    note(
        ChangeKind.DELETED_FROM_TABLE,
        changes.deletesCommittedRowsInFiles() || !changes.flushedDeletions.isEmpty());
    note(ChangeKind.INLINED_INSERT, !changes.newRows.isEmpty());
    note(
        ChangeKind.INLINED_DELETE,
        !changes.inlinedDeletes.isEmpty() || !changes.endedRows.isEmpty());
    note(ChangeKind.INLINE_FLUSH, !changes.flushedTables.isEmpty());
    note(ChangeKind.MERGE_ADJACENT, !changes.mergedFiles.isEmpty());
    note(ChangeKind.REWRITE_DELETE, !changes.rewrittenFiles.isEmpty());
  }

  TableCommit with(Table newTable, TableChanges newChanges) {
    return new TableCommit(log, newTable, newChanges, layout);
  }

  TableLayout layout() {
    return layout.get();
  }

  /** Which deletes stay in the catalog. */
  Inlining deletesInlining() {
    return new Inlining(log.options().inliningLimit(table), false, false, Inlining.Nested.NATIVELY);
  }

  /** Whether it does no more than a one-row commit, which must not pay for the rest. */
  boolean onlyInlinesRows() {
    return files.isEmpty() && kinds.size() == 1 && kinds.contains(ChangeKind.INLINED_INSERT);
  }

  /** Registers new data files and inlined rows, and brings the statistics up to date. */
  void writeRows(Attempt attempt, TableStats stats) {
    Table committed = attempt.withFinalIds(table);
    describe(attempt.changes, committed.id());
    Totals before = requireNonNullElse(stats.totals(), new Totals(0, 0, 0));
    Map<NameMapping, MappingId> mappingIds = mappingIds(attempt, committed.id());
    AtomicLong nextRowId = new AtomicLong(before.nextRowId());
    for (NewFile added : files) {
      DataFile file = added.file();
      Long rowIdStart = file.rowIdStart();
      if (added.origin() == NewFile.Origin.INSERT) {
        rowIdStart =
            assignRowIds(attempt, requireNonNull(rowIdStart), file.recordCount(), nextRowId);
      }
      PreparedDeletes deletes = changes.preparedDeletes.get(file.id());
      long end = deletes != null && deletes.emptied() ? attempt.snapshotId : Snapshot.NEVER;
      DataFile registered =
          new DataFile(
              attempt.assign(file.id(), new FileId(attempt.newFileId())),
              file.stored(),
              attempt.resolve(file.begin()),
              end,
              attempt.resolve(file.lastSnapshot()),
              file.recordCount(),
              rowIdStart,
              attempt.findFinalId(file.partitionId()),
              mappingIds.get(added.written().mapping()));
      FileStore.insertDataFile(
          attempt.writes, committed, registered, added.written(), added.origin().holdsHistory());
      attempt.files.add(file.stored());
    }
    if (!changes.newRows.isEmpty()) {
      InlinedTable target = inlinedTable(attempt, committed);
      List<InlinedRow> rows = new ArrayList<>();
      for (InlinedRow row : changes.newRows) {
        boolean isNew = row.rowId() >= InternalColumns.FIRST_PROVISIONAL_ROW_ID;
        long rowId = isNew ? assignRowIds(attempt, row.rowId(), 1, nextRowId) : row.rowId();
        rows.add(
            new InlinedRow(target.name(), rowId, attempt.snapshotId, Snapshot.NEVER, row.values()));
      }
      catalog.inlined().insert(attempt.writes, target, rows);
      if (files.isEmpty()) {
        // DuckDB remembers a table's next row id until this counter moves.
        attempt.newFileId();
      }
    }
    if (table.isCommitted()
        && log.lake().altered.contains(table.id())
        && catalog.inlined().misleadsDuckDb(table.columns())) {
      catalog
          .newestInlinedTable(attempt.session, table.id(), attempt.head)
          .ifPresent(stale -> catalog.inlined().seal(attempt.writes, stale, attempt.snapshotId));
    }
    writeStats(attempt, committed.id(), stats, before, nextRowId.get());
  }

  private void describe(ChangeSummary.Builder summary, TableId id) {
    kinds.forEach(kind -> summary.add(kind, id));
    // Nobody else can have read a table that is new.
    boolean adds = newRows > 0 && table.isCommitted();
    boolean hasRead = !log.readsOf(table.id()).isEmpty();
    Guards.of(kinds, changes, adds && hasRead).forEach(kind -> summary.addGuard(kind, id));
    if (adds && !hasRead && !changes.deletesCommittedRows()) {
      summary.markBlind(
          inserts.isEmpty() ? ChangeKind.INLINED_INSERT : ChangeKind.INSERTED_INTO_TABLE, id);
    }
  }

  private long assignRowIds(
      Attempt attempt, long firstProvisional, long count, AtomicLong nextRowId) {
    long first = nextRowId.getAndAdd(count);

    attempt.finalRowIds(table.id()).put(firstProvisional, first);
    return first;
  }

  private void writeStats(
      Attempt attempt, TableId tableId, TableStats stats, Totals before, long nextRowId) {
    if (newRows == 0 && stats.totals() == null) {
      return;
    }
    Map<Long, TableStatsStore.ColumnTotals> columns = stats.columns();
    // Maintenance does not conflict with ALTER, so its idea of the columns may be out of date.
    if (newRows > 0 || log.lake().altered.contains(table.id())) {
      Table stored = log.baseDefinitions.findTable(table.id()).orElse(table);
      ColumnTotalsUpdate update = new ColumnTotalsUpdate(table, stored.columns(), stats);
      inserts.forEach(update::addFile);
      changes.newRows.forEach(update::addRow);
      update.forgetFirstBoundsThatMiss(
          () -> catalog.layoutIn(attempt.session, table, attempt.head.id()).inlinedTables());
      columns = update.result();
      CatalogSession session = attempt.session;
      columns
          .values()
          .removeIf(all -> !session.isPortable(all.min()) || !session.isPortable(all.max()));
    }
    TableStats after =
        new TableStats(
            new Totals(before.recordCount() + newRows, nextRowId, before.fileBytes() + newBytes),
            columns);
    TableStatsStore.write(attempt.writes, tableId, stats, after, catalog.version());
    attempt.stats.put(tableId, after);
  }

  private InlinedTable inlinedTable(Attempt attempt, Table committed) {
    InlinedTable created = attempt.newInlinedTables.get(committed.id());
    if (created != null) {
      return created;
    }
    InlinedTable newest =
        catalog.newestInlinedTable(attempt.session, committed.id(), attempt.head).orElse(null);
    if (newest != null && Projection.sameShape(newest.columns(), table.columns())) {
      return newest;
    }
    long schemaVersion = attempt.newSchemaVersion();
    new DefinitionWriter(attempt.writes, attempt.snapshotId, catalog.version())
        .recordSchemaVersion(committed.id(), schemaVersion);
    return catalog.inlined().create(attempt.writes, committed, schemaVersion, attempt.snapshotId);
  }

  private Map<NameMapping, MappingId> mappingIds(Attempt attempt, TableId tableId) {
    Map<NameMapping, MappingId> ids = new HashMap<>();

    for (NewFile added : files) {
      NameMapping mapping = added.written().mapping();
      if (mapping != null && ids.isEmpty()) {
        MappingStore.read(attempt.session, tableId).forEach((id, stored) -> ids.put(stored, id));
      }
      if (mapping != null && !ids.containsKey(mapping)) {
        MappingId id = new MappingId(attempt.newFileId());
        MappingStore.insert(attempt.writes, id, tableId, mapping);
        ids.put(mapping, id);
      }
    }
    return ids;
  }

  private void note(ChangeKind kind, boolean happened) {
    if (happened) {
      kinds.add(kind);
    }
  }
}
