package dev.pintail.spark.internal.read;

import dev.pintail.model.Column;
import dev.pintail.model.Filter;
import dev.pintail.model.file.InlinedRow;
import dev.pintail.model.file.Projection;
import dev.pintail.scan.FileTask;
import dev.pintail.scan.ScanPlan;
import dev.pintail.spark.internal.lake.SparkLake;
import dev.pintail.spark.internal.lake.StorageAccess;
import dev.pintail.spark.internal.lake.TableVersion;
import java.io.IOException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/** Divides plans into tasks on the driver, and reads those on executors. */
public record TaskReaders(
    StorageAccess access, List<Column> tableColumns, List<Output> outputs, ZoneId zone)
    implements PartitionReaderFactory {
  private static final int INLINED_ROWS_PER_TASK = 20_000;

  public static TaskReaders of(TableVersion version, List<Output> outputs) {
    return new TaskReaders(
        version.lake().access(), version.table().columns(), outputs, SparkLake.settings().zone());
  }

  /** Splits large files and packs small ones, by Spark's own settings for files. */
  public List<ScanTask> divide(ScanPlan plan, Filter filter) {
    SQLConf session = SQLConf.get();
    long openCost = session.filesOpenCostInBytes();
    long total =
        plan.files().stream().mapToLong(task -> task.file().stored().size() + openCost).sum();
    long perCore = total / SparkSession.active().sparkContext().defaultParallelism();
    long target =
        Math.max(1, Math.min(session.filesMaxPartitionBytes(), Math.max(openCost, perCore)));
    List<List<ScanTask.Slice>> packs = new ArrayList<>();
    long packed = target;
    for (FileTask file : plan.files()) {
      long size = file.file().stored().size();
      long pieces = Math.max(1, (size + target - 1) / target);
      for (long piece = 0; piece < pieces; piece++) {
        ScanTask.Slice slice =
            new ScanTask.Slice(file, size * piece / pieces, size * (piece + 1) / pieces);
        long bytes = slice.end() - slice.start();
        if (packs.isEmpty() || packed + bytes > target) {
          packs.add(new ArrayList<>());
          packed = 0;
        }
        packs.get(packs.size() - 1).add(slice);
        packed += bytes + openCost;
      }
    }
    List<ScanTask> tasks = new ArrayList<>();
    packs.forEach(slices -> tasks.add(new ScanTask(plan, filter, slices, List.of())));
    Projection narrowing = new Projection(plan.columns(), Output.columnsOf(outputs), zone);
    List<InlinedRow> inlined = plan.inlinedRows();
    for (int first = 0; first < inlined.size(); first += INLINED_ROWS_PER_TASK) {
      List<InlinedRow> rows =
          inlined.subList(first, Math.min(first + INLINED_ROWS_PER_TASK, inlined.size()));
      tasks.add(
          new ScanTask(plan, filter, List.of(), rows.stream().map(narrowing::apply).toList()));
    }
    return tasks;
  }

  /** Hands each row of a task to an action, which must copy what it keeps. */
  public void forEachRow(ScanTask task, RowAction action) throws IOException {
    try (TaskReader reader = new TaskReader(this, task)) {
      while (reader.next()) {
        ColumnarBatch batch = reader.get();
        for (int row = 0; row < batch.numRows(); row++) {
          action.accept(batch.getRow(row));
        }
      }
    }
  }

  /** Something to do with a row. */
  public interface RowAction {
    void accept(InternalRow row) throws IOException;
  }

  @Override
  public boolean supportColumnarReads(InputPartition task) {
    return true;
  }

  @Override
  public PartitionReader<ColumnarBatch> createColumnarReader(InputPartition task) {
    return new TaskReader(this, (ScanTask) task);
  }

  @Override
  public PartitionReader<InternalRow> createReader(InputPartition task) {
    throw new UnsupportedOperationException("A lake is read in batches of columns");
  }
}
