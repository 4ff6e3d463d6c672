package dev.pintail.contract;

import static java.util.stream.Collectors.toSet;

import dev.pintail.maintenance.JobRunner;
import dev.pintail.model.Column;
import dev.pintail.model.FileId;
import dev.pintail.model.Filter;
import dev.pintail.model.Snapshot;
import dev.pintail.model.Table;
import dev.pintail.model.file.ColumnStats;
import dev.pintail.model.file.DataFile;
import dev.pintail.model.file.DeleteFile;
import dev.pintail.model.file.Deletions;
import dev.pintail.model.file.InlinedRow;
import dev.pintail.model.file.InternalColumns;
import dev.pintail.model.file.Projection;
import dev.pintail.model.file.StoredFile;
import dev.pintail.model.file.WriteSpec;
import dev.pintail.model.file.WrittenFile;
import dev.pintail.scan.DeleteFileCodec;
import dev.pintail.scan.FileTask;
import dev.pintail.scan.RowSelection;
import dev.pintail.scan.ScanPlan;
import dev.pintail.storage.Storage;
import dev.pintail.transaction.RowEditor;
import dev.pintail.transaction.Transaction;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.roaringbitmap.RoaringBitmap;

/**
 * The least that an engine can be: it does what the core's plans say, and knows no rule of the
 * format.
 */
public final class FakeEngine implements JobRunner {
  private final FakeFiles files;

  private final boolean renumbers;

  FakeEngine(Storage storage) {
    this(storage, false);
  }

  /**
   * With {@code renumbers}, its merge overlooks the ids that updated rows keep, as DuckDB's does.
   */
  FakeEngine(Storage storage, boolean renumbers) {
    this.renumbers = renumbers;
    this.files = new FakeFiles(storage);
  }

  /** Each row's {@code begin} is the snapshot that the plan reports for it. */
  List<InlinedRow> read(ScanPlan plan) {
    List<InlinedRow> rows = new ArrayList<>();
    plan.files().forEach(task -> rows.addAll(read(plan, task).values()));
    plan.inlinedRows()
        .forEach(row -> rows.add(row(row.rowId(), plan.selection().snapshotOf(row), row.values())));
    return rows;
  }

  void insert(Transaction transaction, Table table, List<List<Object>> rows, List<Long> rowIds) {
    RowEditor editor = transaction.rows(table);
    if (editor.inlining().takes(rows)) {
      editor.addRows(rows, rowIds);
    } else {
      editor.addFiles(
          write(
              editor.writeSpec(!rowIds.isEmpty()),
              IntStream.range(0, rows.size())
                  .mapToObj(i -> row(rowIds.isEmpty() ? 0 : rowIds.get(i), 0, rows.get(i)))
                  .toList()));
    }
  }

  /** Gives the rows that it has deleted. */
  List<InlinedRow> delete(
      Transaction transaction, Table table, Filter filter, Predicate<InlinedRow> condition) {
    return delete(transaction, table, transaction.plan(table, filter), condition).rows;
  }

  /** The rows that were deleted, and where they were. */
  record Deleted(List<InlinedRow> rows, Set<FileId> files, List<InlinedRow> inlined) {}

  Deleted delete(
      Transaction transaction, Table table, ScanPlan plan, Predicate<InlinedRow> condition) {
    List<InlinedRow> deleted = new ArrayList<>();
    Map<FileId, RoaringBitmap> positions = new TreeMap<>();
    for (FileTask task : plan.files()) {
      read(plan, task)
          .forEach(
              (position, row) -> {
                if (condition.test(row)) {
                  deleted.add(row);
                  positions
                      .computeIfAbsent(task.file().id(), unused -> new RoaringBitmap())
                      .add(position);
                }
              });
    }
    List<InlinedRow> inlined = plan.inlinedRows().stream().filter(condition).toList();
    deleted.addAll(inlined);
    transaction.rows(table).delete(positions, inlined, this);
    return new Deleted(deleted, positions.keySet(), inlined);
  }

  @Override
  public List<List<WrittenFile>> run(List<Job> jobs) {
    jobs.forEach(job -> job.requireIntactSource(files.storage()));
    return jobs.stream().map(job -> write(job.target(), read(job.source()))).toList();
  }

  @Override
  public List<InlinedRow.Key> rowKeys(StoredFile file) {
    return files.content(file).rows().stream().map(InlinedRow::key).toList();
  }

  @Override
  public boolean keepsImpliedRowIds(List<StoredFile> sources) {
    return sources.stream()
        .map(file -> files.content(file).internal())
        .filter(internal -> !renumbers || internal.contains(InternalColumns.SNAPSHOT_ID))
        .noneMatch(internal -> internal.contains(InternalColumns.ROW_ID));
  }

  @Override
  public DeleteFileCodec deleteFiles() {
    return files;
  }

  @Override
  public void search(Search search, Consumer<Found> rows) {
    Projection wanted = new Projection(search.plan().columns(), search.columns(), search.zone());
    for (FileTask task : search.plan().files()) {
      read(search.plan(), task)
          .forEach(
              (position, row) ->
                  rows.accept(
                      new Found(
                          task.file().id(),
                          position,
                          row.rowId(),
                          row.begin(),
                          wanted.apply(row).values())));
    }
  }

  @Override
  public Deletions readAnew(DeleteFile file) {
    FakeFiles.forget(file.stored());
    return files.read(file);
  }

  @Override
  public List<Footer> footers(List<StoredFile> sources) {
    return sources.stream()
        .map(file -> new Footer(files.content(file).rows().size(), FakeFiles.FOOTER_BYTES))
        .toList();
  }

  @Override
  public Map<Long, Long> countBySnapshot(ScanPlan plan, ScanPlan alsoIn) {
    Set<InlinedRow.Key> wanted =
        read(alsoIn == null ? plan : alsoIn).stream().map(InlinedRow::key).collect(toSet());
    return read(plan).stream()
        .filter(row -> wanted.contains(row.key()))
        .collect(Collectors.groupingBy(InlinedRow::begin, Collectors.counting()));
  }

  @Override
  public boolean holdsNull(ScanPlan plan, Column column) {
    int index = Column.indexOf(plan.columns(), column.id());
    return read(plan).stream().anyMatch(row -> row.values().get(index) == null);
  }

  /** By position. */
  private Map<Integer, InlinedRow> read(ScanPlan plan, FileTask task) {
    RowSelection selection = plan.selection();
    DataFile file = task.file();
    FakeFiles.Content content = files.content(file.stored());
    Projection projection = new Projection(content.columns(), plan.columns(), ZoneOffset.UTC);
    boolean wantsDeleted = selection.kind() == RowSelection.Kind.DELETED;
    Deletions deleted = wantsDeleted ? task.deleted(selection, files) : Deletions.NONE;
    RoaringBitmap listed = wantsDeleted ? deleted.positions() : task.excluded(selection, files);
    Map<Integer, InlinedRow> rows = new TreeMap<>();
    for (int position = 0; position < content.rows().size(); position++) {
      InlinedRow stored = content.rows().get(position);
      long written =
          content.internal().contains(InternalColumns.SNAPSHOT_ID)
                  && file.begin() != file.lastSnapshot()
              ? stored.begin()
              : file.begin();
      if (listed.contains(position) == wantsDeleted
          && (!selection.splits(file) || selection.covers(written))) {
        rows.put(
            position,
            projection.apply(
                row(
                    content.internal().contains(InternalColumns.ROW_ID)
                        ? stored.rowId()
                        : file.rowIdStart() + position,
                    wantsDeleted ? deleted.stamps()[listed.rank(position) - 1] : written,
                    stored.values())));
      }
    }
    return rows;
  }

  /** Partitions only by whole values. */
  private List<WrittenFile> write(WriteSpec spec, List<InlinedRow> rows) {
    Map<List<String>, List<InlinedRow>> partitions = new LinkedHashMap<>();
    for (InlinedRow row : rows) {
      partitions
          .computeIfAbsent(
              spec.partitioning().keys().stream()
                  .map(
                      key ->
                          row.values()
                              .get(Column.indexOf(spec.columns(), key.columnId()))
                              .toString())
                  .toList(),
              unused -> new ArrayList<>())
          .add(row);
    }
    return partitions.entrySet().stream()
        .map(part -> write(spec, part.getKey(), part.getValue()))
        .toList();
  }

  private WrittenFile write(WriteSpec spec, List<String> partition, List<InlinedRow> rows) {
    Map<Long, ColumnStats> stats = new HashMap<>();
    for (Column column : spec.columns()) {
      int index = spec.columns().indexOf(column);
      stats.put(column.id(), statsOf(rows, row -> row.values().get(index)));
    }
    for (Column column : spec.internalColumns()) {
      stats.put(
          column.id(),
          statsOf(
              rows, column.equals(InternalColumns.ROW_ID) ? InlinedRow::rowId : InlinedRow::begin));
    }
    StoredFile stored =
        files.store(
            spec.newFilePath(partition),
            new FakeFiles.Content(spec.columns(), spec.internalColumns(), rows));
    return new WrittenFile(stored, rows.size(), stats, List.of(), partition, null);
  }

  /** Every value is a whole number. */
  private static ColumnStats statsOf(List<InlinedRow> rows, Function<InlinedRow, Object> value) {
    LongSummaryStatistics all =
        rows.stream()
            .map(value)
            .filter(Objects::nonNull)
            .mapToLong(number -> ((Number) number).longValue())
            .summaryStatistics();
    ColumnStats counts =
        new ColumnStats(0L, all.getCount(), rows.size() - all.getCount(), null, null, null, null);
    return all.getCount() == 0
        ? counts
        : counts.withBounds(Long.toString(all.getMin()), Long.toString(all.getMax()));
  }

  private static InlinedRow row(long rowId, long snapshot, List<Object> values) {
    return new InlinedRow("", rowId, snapshot, Snapshot.NEVER, new ArrayList<>(values));
  }
}
