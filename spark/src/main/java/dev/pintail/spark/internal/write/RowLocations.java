package dev.pintail.spark.internal.write;

import dev.pintail.model.Column;
import dev.pintail.model.FileId;
import dev.pintail.model.Filter;
import dev.pintail.model.Table;
import dev.pintail.model.file.Deletions;
import dev.pintail.model.file.InlinedRow;
import dev.pintail.scan.DeleteFileCodec;
import dev.pintail.scan.FileTask;
import dev.pintail.scan.ScanPlan;
import dev.pintail.spark.internal.lake.SparkLake;
import dev.pintail.spark.internal.lake.SparkTasks;
import dev.pintail.spark.internal.lake.TableVersion;
import dev.pintail.spark.internal.parquet.DeleteFiles;
import dev.pintail.spark.internal.read.Output;
import dev.pintail.spark.internal.read.RowFact;
import dev.pintail.spark.internal.read.TaskReaders;
import dev.pintail.transaction.Transaction;
import java.io.Serializable;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.apache.spark.sql.catalyst.InternalRow;
import org.roaringbitmap.RoaringBitmap;

/** Where some rows of a table are stored. */
record RowLocations(Map<FileId, RoaringBitmap> positions, Set<InlinedRow.Key> inlined)
    implements Serializable {
  /** The facts that {@link #add} takes. */
  static final List<RowFact> FACTS = List.of(RowFact.SOURCE, RowFact.POSITION);

  RowLocations() {
    this(new TreeMap<>(), new HashSet<>());
  }

  static RowLocations union(List<RowLocations> parts) {
    RowLocations all = new RowLocations();
    for (RowLocations part : parts) {
      part.positions.forEach((file, positions) -> all.in(file).or(positions));
      all.inlined.addAll(part.inlined);
    }
    return all;
  }

  /** Those of all live rows, for which no data file is read. */
  static RowLocations everything(TableVersion version) {
    ScanPlan plan = version.plan(Filter.all());
    DeleteFileCodec codec = new DeleteFiles(version.reader().storage());
    RowLocations all = new RowLocations();
    for (FileTask task : plan.files()) {
      RoaringBitmap live =
          RoaringBitmap.bitmapOfRange(0, Deletions.position(task.file().recordCount()));
      live.andNot(task.excluded(plan.selection(), codec));
      if (!live.isEmpty()) {
        all.positions.put(task.file().id(), live);
      }
    }
    plan.inlinedRows().forEach(row -> all.inlined.add(row.key()));
    return all;
  }

  /** Makes a test of rows for one task. */
  interface RowTest extends Supplier<Predicate<InternalRow>>, Serializable {}

  /**
   * Finds the live rows that pass a test, on the executors.
   *
   * @param filter matches at least those rows
   * @param columns what the test is given
   */
  static RowLocations find(
      TableVersion version, Filter filter, List<Column> columns, RowTest test) {
    TaskReaders readers = TaskReaders.of(version, Output.all(columns, FACTS));
    int facts = columns.size();
    return union(
        SparkTasks.map(
            readers.divide(version.plan(filter), filter),
            task -> {
              RowLocations found = new RowLocations();
              Predicate<InternalRow> passes = test.get();
              readers.forEachRow(
                  task,
                  row -> {
                    if (passes.test(row)) {
                      found.add(row.getLong(facts), row.getLong(facts + 1));
                    }
                  });
              return found.compact();
            }));
  }

  void add(long source, long position) {
    if (source < 0) {
      inlined.add(new InlinedRow.Key(position, ~source));
    } else {
      in(new FileId(source)).add(Deletions.position(position));
    }
  }

  RowLocations compact() {
    positions.values().forEach(RoaringBitmap::runOptimize);
    return this;
  }

  /** Deletes the rows in the transaction that found them. */
  void delete(SparkLake lake, Transaction transaction, Table table) {
    List<InlinedRow> rows =
        inlined.isEmpty()
            ? List.of()
            : transaction.locate(table).inlinedRows().stream()
                .filter(row -> inlined.contains(row.key()))
                .toList();
    transaction.rows(table).delete(positions, rows, new SparkJobRunner(lake));
  }

  private RoaringBitmap in(FileId file) {
    return positions.computeIfAbsent(file, unused -> new RoaringBitmap());
  }
}
