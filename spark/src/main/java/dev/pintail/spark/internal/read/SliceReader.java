package dev.pintail.spark.internal.read;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.pintail.model.Column;
import dev.pintail.model.Type;
import dev.pintail.model.file.DataFile;
import dev.pintail.model.file.Deletions;
import dev.pintail.model.file.InternalColumns;
import dev.pintail.model.file.NameMapping;
import dev.pintail.scan.DeleteFileCodec;
import dev.pintail.scan.FileTask;
import dev.pintail.scan.RowSelection;
import dev.pintail.scan.StatsFilter;
import dev.pintail.spark.internal.parquet.DeleteFiles;
import dev.pintail.spark.internal.parquet.FieldFinder;
import dev.pintail.spark.internal.parquet.ParquetSource;
import dev.pintail.spark.internal.parquet.ValueVector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.PeekableIntIterator;
import org.roaringbitmap.RoaringBitmap;

/** Reads the selected rows of a slice of a data file. */
final class SliceReader implements AutoCloseable {
  private final ParquetSource source;
  private final List<Output> outputs;
  private final ScanTask task;
  private final DataFile file;
  private final RowSelection selection;

  /** The positions to return if deleted rows are wanted, and otherwise those to leave out. */
  private final RoaringBitmap marked;

  /** If deleted rows are wanted: the snapshot that deleted each of {@link #marked}. */
  private final long @Nullable [] stamps;

  private final List<Column> stored = new ArrayList<>();
  private final Map<Long, ColumnVector> fromPath = new HashMap<>();
  private final Iterator<ParquetSource.Rows> batches;
  private int[] kept = new int[0];

  private SliceReader(
      ParquetSource source, TaskReaders readers, ScanTask task, ScanTask.Slice slice) {
    FileTask fileTask = slice.file();
    this.source = source;
    this.outputs = readers.outputs();
    this.task = task;
    this.file = fileTask.file();
    this.selection = task.selection();

    DeleteFileCodec codec = new DeleteFiles(readers.access().storage());
    Deletions wanted =
        selection.kind() == RowSelection.Kind.DELETED ? fileTask.deleted(selection, codec) : null;
    this.marked = wanted == null ? fileTask.excluded(selection, codec) : wanted.positions();
    this.stamps = wanted == null ? null : wanted.stamps();

    FieldFinder finder = source.finder(fileTask.mapping(), readers.tableColumns());
    for (Column column : Output.columnsOf(outputs)) {
      NameMapping.Entry entry = finder.entry(column).orElse(null);
      if (entry != null && entry.fromPath()) {
        Object value = fileTask.pathValue(entry, column.type());
        fromPath.put(column.id(), ValueVector.constant(column.type(), value));
      } else {
        stored.add(column);
      }
    }
    if (wants(RowFact.ROW_ID, RowFact.KEPT_ID, RowFact.CHANGE_TYPE)
        && source.has(InternalColumns.ROW_ID, finder)) {
      stored.add(InternalColumns.ROW_ID);
    }
    if ((wants(RowFact.SNAPSHOT_ID, RowFact.CHANGE_TYPE) || selection.splits(file))
        && source.has(InternalColumns.SNAPSHOT_ID, finder)) {
      stored.add(InternalColumns.SNAPSHOT_ID);
    }
    List<ParquetSource.RowGroup> groups = new ArrayList<>();
    for (ParquetSource.RowGroup group : source.rowGroups()) {
      long rows = group.block().getRowCount();
      StatsFilter stats =
          new StatsFilter(
              readers.tableColumns(), column -> source.stats(group, column, finder), rows);
      if (group.middle() >= slice.start()
          && group.middle() < slice.end()
          && marksIn(group.firstPosition(), group.endPosition()) != (stamps == null ? rows : 0)
          && task.filter().accept(stats)) {
        groups.add(group);
      }
    }
    this.batches = source.read(stored, finder, groups, readers.zone());
  }

  static SliceReader open(TaskReaders readers, ScanTask task, ScanTask.Slice slice) {
    ParquetSource source =
        ParquetSource.open(readers.access().storage(), slice.file().file().stored());
    try {
      return new SliceReader(source, readers, task, slice);
    } catch (RuntimeException e) {
      source.close();
      throw e;
    }
  }

  /** Null after the last. */
  @Nullable ColumnarBatch next() {
    while (batches.hasNext()) {
      ParquetSource.Rows rows = batches.next();
      int size = select(rows);
      if (size > 0) {
        ColumnVector[] columns = new ColumnVector[outputs.size()];
        for (int i = 0; i < columns.length; i++) {
          ColumnVector all = vector(outputs.get(i), rows);
          columns[i] = size == rows.size() ? all : new SelectedVector(all, kept, size);
        }
        return new ColumnarBatch(columns, size);
      }
    }
    return null;
  }

  @Override
  public void close() {
    source.close();
  }

  private boolean wants(RowFact... facts) {
    return outputs.stream().anyMatch(output -> Arrays.asList(facts).contains(output.fact()));
  }

  private long marksIn(long first, long end) {
    return first > Integer.MAX_VALUE
        ? 0
        : marked.rangeCardinality(first, Math.min(end, Integer.MAX_VALUE + 1L));
  }

  /** How many of the rows are selected. Unless that is all, {@link #kept} lists them. */
  private int select(ParquetSource.Rows rows) {
    long first = rows.firstPosition();
    int size = rows.size();
    ColumnVector written =
        selection.splits(file) ? storedVector(InternalColumns.SNAPSHOT_ID, rows) : null;
    if (stamps == null && written == null && marksIn(first, first + size) == 0) {
      return size;
    }
    kept = kept.length < size ? new int[size] : kept;
    PeekableIntIterator marks = marked.getIntIterator();
    marks.advanceIfNeeded((int) Math.min(first, Integer.MAX_VALUE));
    int count = 0;
    for (int row = 0; row < size; ) {
      int mark = marks.hasNext() ? (int) Math.min(marks.next() - first, size) : size;
      for (; stamps == null && row < mark; row++) {
        if (written == null || written.isNullAt(row) || selection.covers(written.getLong(row))) {
          kept[count++] = row;
        }
      }
      if (stamps != null && mark < size) {
        kept[count++] = mark;
      }
      row = mark + 1;
    }
    return count;
  }

  private ColumnVector vector(Output output, ParquetSource.Rows rows) {
    Column column = output.column();
    if (column != null) {
      return requireNonNull(fromPath.getOrDefault(column.id(), storedVector(column, rows)));
    }
    return switch (requireNonNull(output.fact())) {
      case ROW_ID, KEPT_ID -> rowIds(rows);
      case SNAPSHOT_ID -> snapshots(rows);
      case FILENAME -> ValueVector.constant(Type.VARCHAR, file.path());
      case SOURCE -> ValueVector.ofLongs(row -> false, row -> file.id().value());
      case FILE_ROW_NUMBER, POSITION ->
          ValueVector.ofLongs(row -> false, row -> rows.firstPosition() + row);
      case CHANGE_TYPE -> changeTypes(snapshots(rows), rowIds(rows));
    };
  }

  private ColumnVector rowIds(ParquetSource.Rows rows) {
    ColumnVector ids = storedVector(InternalColumns.ROW_ID, rows);
    Long start = file.rowIdStart();
    long first = requireNonNullElse(start, 0L) + rows.firstPosition();
    return ValueVector.ofLongs(
        row -> start == null && (ids == null || ids.isNullAt(row)),
        row -> ids == null || ids.isNullAt(row) ? first + row : ids.getLong(row));
  }

  private ColumnVector snapshots(ParquetSource.Rows rows) {
    long[] deletedAt = stamps;
    if (deletedAt != null) {
      return ValueVector.ofLongs(
          row -> false, row -> deletedAt[marked.rank((int) rows.firstPosition() + row) - 1]);
    }
    ColumnVector written = storedVector(InternalColumns.SNAPSHOT_ID, rows);
    return ValueVector.ofLongs(
        row -> false,
        row -> written == null || written.isNullAt(row) ? file.begin() : written.getLong(row));
  }

  private ColumnVector changeTypes(ColumnVector snapshots, ColumnVector ids) {
    return new ValueVector(
        DataTypes.StringType,
        row -> false,
        row -> {
          long id = ids.isNullAt(row) ? -1 : ids.getLong(row);
          return UTF8String.fromString(task.changeType(snapshots.getLong(row), id));
        });
  }

  private @Nullable ColumnVector storedVector(Column column, ParquetSource.Rows rows) {
    int index = Column.indexOf(stored, column.id());
    return index < 0 ? null : rows.columns().get(index);
  }
}
