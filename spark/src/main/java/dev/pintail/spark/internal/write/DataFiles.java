package dev.pintail.spark.internal.write;

import dev.pintail.model.Column;
import dev.pintail.model.LakeException;
import dev.pintail.model.file.WriteSpec;
import dev.pintail.model.file.WrittenFile;
import dev.pintail.spark.internal.parquet.ParquetSink;
import dev.pintail.storage.Storage;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Writes rows to files as a spec asks. A file ends at the target size, and where the partition
 * changes.
 */
final class DataFiles implements Closeable {
  private final Storage storage;
  private final WriteSpec spec;
  private final Partitioner partitioner;
  private final int[] notNull;
  private final List<WrittenFile> files = new ArrayList<>();
  private List<@Nullable String> partition = List.of();
  private @Nullable ParquetSink sink;
  private boolean finished;

  DataFiles(Storage storage, WriteSpec spec) {
    this.storage = storage;
    this.spec = spec;
    this.partitioner = new Partitioner(spec.partitioning(), spec.columns());
    this.notNull =
        IntStream.range(0, spec.columns().size())
            .filter(i -> !spec.columns().get(i).nullable())
            .toArray();
  }

  /**
   * Deletes files that will not be committed. What cannot be deleted is left for orphan removal.
   */
  static void discard(Storage storage, List<WrittenFile> unused) {
    try {
      storage.delete(unused.stream().map(file -> file.stored().path()).toList());
    } catch (LakeException e) {
      LoggerFactory.getLogger(DataFiles.class)
          .warn("Left unused files for orphan removal: {}", e.getMessage());
    }
  }

  /** The row has the spec's columns, and then its internal ones. */
  void write(InternalRow row) throws IOException {
    for (int index : notNull) {
      if (row.isNullAt(index)) {
        throw WriteSpec.notNullViolation(spec.tableName(), spec.columns().get(index));
      }
    }
    List<@Nullable String> values = partitioner.valuesOf(row);
    if (sink != null
        && (!values.equals(partition)
            || (!spec.singleFile() && sink.size() >= spec.options().targetSize()))) {
      endFile();
    }
    if (sink == null) {
      partition = values;
      List<Column> columns =
          Stream.concat(spec.columns().stream(), spec.internalColumns().stream()).toList();
      sink = new ParquetSink(storage, spec.newFilePath(values), columns, spec.options());
    }
    sink.write(row);
  }

  /** Stores the last file, and hands all of them to the caller. */
  List<WrittenFile> finish() throws IOException {
    endFile();
    finished = true;
    return files;
  }

  /** Deletes every file, even those that were handed over. */
  void abort() throws IOException {
    finished = false;
    close();
  }

  /** Deletes the files, unless they were handed over. */
  @Override
  public void close() throws IOException {
    try {
      if (sink != null) {
        sink.close();
      }
    } finally {
      sink = null;
      if (!finished) {
        discard(storage, files);
        files.clear();
      }
    }
  }

  private void endFile() throws IOException {
    try (ParquetSink ending = sink) {
      sink = null;
      if (ending != null) {
        files.add(ending.publish(partition));
      }
    }
  }
}
