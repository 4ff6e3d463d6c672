package dev.pintail.spark.internal.read;

import dev.pintail.model.Filter;
import dev.pintail.spark.internal.lake.TableVersion;
import java.util.function.Function;
import org.apache.spark.sql.connector.read.Batch;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.connector.read.streaming.MicroBatchStream;
import org.apache.spark.sql.types.StructType;

/** What the scans of rows and of changes share. */
abstract class LakeScan implements Scan, Batch, ScannedRows.Source {
  final TableVersion version;
  final TaskReaders readers;
  final Filter pushed;
  private final Function<TaskReaders, MicroBatchStream> stream;

  LakeScan(PrunedScanBuilder builder) {
    this.version = builder.version;
    this.readers = TaskReaders.of(version, builder.outputs);
    this.pushed = builder.filters().allOf(builder.given);
    this.stream = builder.stream;
  }

  @Override
  public StructType readSchema() {
    return Output.schemaOf(readers.outputs());
  }

  @Override
  public ColumnarSupportMode columnarSupportMode() {
    return ColumnarSupportMode.SUPPORTED;
  }

  @Override
  public Batch toBatch() {
    return this;
  }

  @Override
  public MicroBatchStream toMicroBatchStream(String checkpointLocation) {
    return stream.apply(readers);
  }

  @Override
  public PartitionReaderFactory createReaderFactory() {
    return readers;
  }
}
