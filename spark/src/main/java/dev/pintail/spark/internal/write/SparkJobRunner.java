package dev.pintail.spark.internal.write;

import static java.util.stream.Collectors.toMap;

import dev.pintail.maintenance.JobRunner;
import dev.pintail.model.Column;
import dev.pintail.model.Filter;
import dev.pintail.model.LakeException;
import dev.pintail.model.file.DeleteFile;
import dev.pintail.model.file.Deletions;
import dev.pintail.model.file.InlinedRow;
import dev.pintail.model.file.InternalColumns;
import dev.pintail.model.file.StoredFile;
import dev.pintail.model.file.WrittenFile;
import dev.pintail.scan.ScanPlan;
import dev.pintail.spark.internal.lake.Parcel;
import dev.pintail.spark.internal.lake.SparkLake;
import dev.pintail.spark.internal.lake.SparkTasks;
import dev.pintail.spark.internal.lake.StorageAccess;
import dev.pintail.spark.internal.parquet.DeleteFiles;
import dev.pintail.spark.internal.parquet.FieldFinder;
import dev.pintail.spark.internal.parquet.ParquetSource;
import dev.pintail.spark.internal.read.Output;
import dev.pintail.spark.internal.read.RowFact;
import dev.pintail.spark.internal.read.TaskReaders;
import dev.pintail.spark.internal.read.UpdatedRows;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.apache.spark.api.java.function.Function;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.util.CollectionAccumulator;
import org.jspecify.annotations.Nullable;

/** Runs the core's jobs as Spark tasks. */
public record SparkJobRunner(SparkLake lake) implements JobRunner {
  @Override
  public List<List<WrittenFile>> run(List<Job> jobs) {
    StorageAccess access = lake.access();
    ZoneId zone = SparkLake.settings().zone();
    // A failed Spark job returns no results, so the tasks that did finish report their files here
    // too.
    CollectionAccumulator<Parcel<List<WrittenFile>>> finished =
        SparkSession.active().sparkContext().collectionAccumulator();

    try {
      return onExecutors(
          jobs,
          job -> {
            List<WrittenFile> files = new CopyTask(access, job, zone).run();
            finished.add(new Parcel<>(files));
            return files;
          });
    } catch (Throwable failure) {
      finished.value().forEach(files -> DataFiles.discard(access.storage(), files.open()));
      throw failure;
    }
  }

  /** Only a flush asks, about rows that the driver has had in memory. */
  @Override
  public List<InlinedRow.Key> rowKeys(StoredFile file) {
    List<InlinedRow.Key> keys = new ArrayList<>();
    try (ParquetSource source = ParquetSource.open(lake.lake().storage(), file)) {
      List<Column> columns = List.of(InternalColumns.ROW_ID, InternalColumns.SNAPSHOT_ID);
      for (ParquetSource.Rows rows : source.readAll(columns, FieldFinder.BY_ID)) {
        List<ColumnVector> key = rows.columns();
        for (int row = 0; row < rows.size(); row++) {
          keys.add(new InlinedRow.Key(key.get(0).getLong(row), key.get(1).getLong(row)));
        }
      }
    }
    return keys;
  }

  /**
   * The driver would have to open every file to find out, which costs more than to write the ids.
   */
  @Override
  public boolean keepsImpliedRowIds(List<StoredFile> files) {
    return false;
  }

  @Override
  public DeleteFiles deleteFiles() {
    return new DeleteFiles(lake.lake().storage());
  }

  @Override
  public void search(Search search, Consumer<Found> rows) {
    new DriverSearch(lake.access(), search).run(rows);
  }

  @Override
  public Deletions readAnew(DeleteFile file) {
    return deleteFiles().readAnew(file);
  }

  @Override
  public List<Footer> footers(List<StoredFile> files) {
    return files.stream().map(this::footer).toList();
  }

  private Footer footer(StoredFile file) {
    try (ParquetSource source = ParquetSource.open(lake.lake().storage(), file)) {
      return new Footer(
          source.rowGroups().stream().mapToLong(group -> group.block().getRowCount()).sum(),
          source.footerSize());
    }
  }

  @Override
  public Map<Long, Long> countBySnapshot(ScanPlan plan, @Nullable ScanPlan alsoIn) {
    TaskReaders readers =
        readers(plan, Output.all(List.of(), List.of(RowFact.SNAPSHOT_ID, RowFact.ROW_ID)));
    UpdatedRows wanted = alsoIn == null ? null : UpdatedRows.of(readers, alsoIn);
    return onExecutors(
            readers.divide(plan, Filter.all()),
            task -> {
              Map<Long, Long> counts = new HashMap<>();
              readers.forEachRow(
                  task,
                  row -> {
                    if (wanted == null
                        || (!row.isNullAt(1) && wanted.contains(row.getLong(0), row.getLong(1)))) {
                      counts.merge(row.getLong(0), 1L, Long::sum);
                    }
                  });
              return counts;
            })
        .stream()
        .flatMap(counts -> counts.entrySet().stream())
        .collect(toMap(Map.Entry::getKey, Map.Entry::getValue, Long::sum));
  }

  @Override
  public boolean holdsNull(ScanPlan plan, Column column) {
    TaskReaders readers = readers(plan, List.of(Output.of(column)));
    return onExecutors(
            readers.divide(plan, Filter.all()),
            task -> {
              AtomicBoolean found = new AtomicBoolean();
              readers.forEachRow(task, row -> found.compareAndSet(false, row.isNullAt(0)));
              return found.get();
            })
        .contains(true);
  }

  private TaskReaders readers(ScanPlan plan, List<Output> outputs) {
    return new TaskReaders(lake.access(), plan.columns(), outputs, SparkLake.settings().zone());
  }

  /** The core goes on with other tables after a failure of its own kind, which Spark wraps. */
  private static <T, R> List<R> onExecutors(List<T> inputs, Function<T, R> work) {
    try {
      return SparkTasks.map(inputs, work);
    } catch (Exception e) {
      for (Throwable cause = e; cause != null; cause = cause.getCause()) {
        if (cause instanceof LakeException own) {
          throw new LakeException(own.code(), own.getMessage(), e);
        }
      }
      throw e;
    }
  }
}
