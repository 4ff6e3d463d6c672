package dev.pintail.spark.internal.write;

import dev.pintail.maintenance.JobRunner;
import dev.pintail.model.file.InlinedRow;
import dev.pintail.model.file.InternalColumns;
import dev.pintail.model.file.StoredFile;
import dev.pintail.model.file.WrittenFile;
import dev.pintail.scan.DeleteFileCodec;
import dev.pintail.spark.internal.lake.Parcel;
import dev.pintail.spark.internal.lake.SparkLake;
import dev.pintail.spark.internal.lake.SparkTasks;
import dev.pintail.spark.internal.lake.StorageAccess;
import dev.pintail.spark.internal.parquet.DeleteFiles;
import dev.pintail.spark.internal.parquet.FieldFinder;
import dev.pintail.spark.internal.parquet.ParquetSource;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.util.CollectionAccumulator;

/** Runs each of the core's maintenance jobs as a Spark task. */
public record SparkJobRunner(SparkLake lake) implements JobRunner {
  @Override
  public List<List<WrittenFile>> run(List<Job> jobs) {
    StorageAccess access = lake.access();
    ZoneId zone = SparkLake.settings().zone();
    // A failed Spark job returns no results, so the tasks that did finish report their files here
    // too.
    CollectionAccumulator<Parcel<List<WrittenFile>>> finished =
        SparkSession.active().sparkContext().collectionAccumulator();
    boolean succeeded = false;
    try {
      List<List<WrittenFile>> outputs =
          SparkTasks.map(
              jobs,
              job -> {
                List<WrittenFile> files = new CopyTask(access, job, zone).run();
                finished.add(new Parcel<>(files));
                return files;
              });
      succeeded = true;
      return outputs;
    } finally {
      if (!succeeded) {
        finished.value().forEach(files -> DataFiles.discard(access.storage(), files.open()));
      }
    }
  }

  /** Only a flush asks, about rows that the driver has had in memory. */
  @Override
  public List<InlinedRow.Key> rowKeys(StoredFile file) {
    List<InlinedRow.Key> keys = new ArrayList<>();
    try (ParquetSource source = ParquetSource.open(lake.lake().storage(), file)) {
      source
          .read(
              List.of(InternalColumns.ROW_ID, InternalColumns.SNAPSHOT_ID),
              FieldFinder.BY_ID,
              source.rowGroups(),
              ZoneOffset.UTC)
          .forEachRemaining(
              rows ->
                  IntStream.range(0, rows.size())
                      .forEach(
                          row ->
                              keys.add(
                                  new InlinedRow.Key(
                                      rows.columns().get(0).getLong(row),
                                      rows.columns().get(1).getLong(row)))));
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
  public DeleteFileCodec deleteFiles() {
    return new DeleteFiles(lake.lake().storage());
  }
}
