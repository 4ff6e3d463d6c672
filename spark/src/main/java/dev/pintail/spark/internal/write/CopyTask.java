package dev.pintail.spark.internal.write;

import dev.pintail.maintenance.JobRunner;
import dev.pintail.model.Column;
import dev.pintail.model.Filter;
import dev.pintail.model.file.InlinedRow;
import dev.pintail.model.file.InternalColumns;
import dev.pintail.model.file.WriteSpec;
import dev.pintail.model.file.WrittenFile;
import dev.pintail.scan.ScanPlan;
import dev.pintail.spark.internal.lake.StorageAccess;
import dev.pintail.spark.internal.read.Output;
import dev.pintail.spark.internal.read.RowFact;
import dev.pintail.spark.internal.read.ScanTask;
import dev.pintail.spark.internal.read.TaskReaders;
import dev.pintail.spark.internal.types.SortColumn;
import java.io.IOException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.SparkEnv;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Ascending$;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Descending$;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.expressions.NullsFirst$;
import org.apache.spark.sql.catalyst.expressions.NullsLast$;
import org.apache.spark.sql.catalyst.expressions.RowOrdering;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.execution.UnsafeExternalRowSorter;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.collection.unsafe.sort.PrefixComparators;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.jdk.javaapi.CollectionConverters;

/** Copies the rows of one maintenance job into new files, on an executor. */
record CopyTask(StorageAccess access, JobRunner.Job job, ZoneId zone) {
  List<WrittenFile> run() throws IOException {
    job.requireIntactSource(access.storage());
    WriteSpec spec = job.target();
    List<RowFact> facts = new ArrayList<>();
    for (Column column : spec.internalColumns()) {
      facts.add(column.equals(InternalColumns.ROW_ID) ? RowFact.ROW_ID : RowFact.SNAPSHOT_ID);
    }
    TaskReaders readers =
        new TaskReaders(access, job.source().columns(), Output.all(spec.columns(), facts), zone);
    List<SortColumn> keys = SortColumn.leading(spec.sortKeys(), spec.columns());
    try (DataFiles files = new DataFiles(access.storage(), spec)) {
      for (ScanTask partition : partitions()) {
        if (keys.isEmpty()) {
          readers.forEachRow(partition, files::write);
        } else {
          copySorted(readers, partition, keys, files);
        }
      }
      return files.finish();
    }
  }

  /** The files of a job are of one partition. Inlined rows may be of any. */
  private List<ScanTask> partitions() {
    ScanPlan source = job.source();
    Map<List<@Nullable String>, List<InlinedRow>> inlined = new LinkedHashMap<>();
    for (InlinedRow row : source.inlinedRows()) {
      List<@Nullable String> partition =
          Partitioner.valuesOf(job.target().partitioning(), source.columns(), row.values());
      inlined.computeIfAbsent(partition, unused -> new ArrayList<>()).add(row);
    }
    List<ScanTask.Slice> files = source.files().stream().map(ScanTask.Slice::whole).toList();
    List<ScanTask> tasks = new ArrayList<>();
    tasks.add(new ScanTask(source, Filter.all(), files, List.of()));
    inlined
        .values()
        .forEach(rows -> tasks.add(new ScanTask(source, Filter.all(), List.of(), rows)));
    return tasks;
  }

  /** Spark's sorter spills to disk what does not fit in the task's memory. */
  private static void copySorted(
      TaskReaders readers, ScanTask task, List<SortColumn> keys, DataFiles files)
      throws IOException {
    StructType schema = Output.schemaOf(readers.outputs());
    List<SortOrder> orders = keys.stream().map(key -> order(key, schema)).toList();
    UnsafeExternalRowSorter.PrefixComputer.Prefix noPrefix =
        new UnsafeExternalRowSorter.PrefixComputer.Prefix();
    UnsafeExternalRowSorter sorter =
        UnsafeExternalRowSorter.create(
            schema,
            RowOrdering.create(Catalyst.seq(orders), Catalyst.seq(List.of())),
            PrefixComparators.LONG,
            new UnsafeExternalRowSorter.PrefixComputer() {
              @Override
              public Prefix computePrefix(InternalRow row) {
                return noPrefix;
              }
            },
            SparkEnv.get().memoryManager().pageSizeBytes(),
            false);
    try {
      UnsafeProjection packed = UnsafeProjection.create(schema);
      readers.forEachRow(task, row -> sorter.insertRow(packed.apply(row)));
      for (Iterator<InternalRow> rows = CollectionConverters.asJava(sorter.sort());
          rows.hasNext(); ) {
        files.write(rows.next());
      }
    } finally {
      sorter.cleanupResources();
    }
  }

  private static SortOrder order(SortColumn key, StructType schema) {
    int index = Arrays.asList(schema.fieldNames()).indexOf(key.path().get(0));
    org.apache.spark.sql.catalyst.expressions.Expression value =
        new BoundReference(index, schema.apply(index).dataType(), true);
    for (String field : key.path().subList(1, key.path().size())) {
      value =
          new GetStructField(
              value, ((StructType) value.dataType()).fieldIndex(field), Option.empty());
    }
    return new SortOrder(
        value,
        key.descending() ? Descending$.MODULE$ : Ascending$.MODULE$,
        key.nullsFirst() ? NullsFirst$.MODULE$ : NullsLast$.MODULE$,
        Catalyst.seq(List.of()));
  }
}
