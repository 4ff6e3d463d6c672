package dev.pintail.spark.internal.write;

import dev.pintail.model.file.Inlining;
import dev.pintail.model.file.InternalColumns;
import dev.pintail.model.file.WriteSpec;
import dev.pintail.spark.internal.lake.Parcel;
import dev.pintail.spark.internal.lake.StorageAccess;
import dev.pintail.storage.Storage;
import java.io.IOException;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.connector.write.DataWriter;
import org.apache.spark.sql.connector.write.DeltaWriter;
import org.apache.spark.sql.connector.write.DeltaWriterFactory;
import org.apache.spark.sql.connector.write.WriterCommitMessage;
import org.apache.spark.sql.connector.write.streaming.StreamingDataWriterFactory;
import org.jspecify.annotations.Nullable;

/**
 * Makes the writer of each task, on its executor.
 *
 * @param versions how new versions of rows are written
 * @param alignment gives the table's columns from a row; empty if the rows have them already
 */
record TaskWriters(
    StorageAccess access,
    WriteSpec inserts,
    WriteSpec versions,
    Inlining inlining,
    int tasks,
    List<org.apache.spark.sql.catalyst.expressions.Expression> alignment)
    implements DeltaWriterFactory, StreamingDataWriterFactory {
  @Override
  public DeltaWriter<InternalRow> createWriter(int partitionId, long taskId) {
    return new TaskWriter(this);
  }

  @Override
  public DataWriter<InternalRow> createWriter(int partitionId, long taskId, long epochId) {
    return new TaskWriter(this);
  }

  private static final class TaskWriter implements DeltaWriter<InternalRow> {
    private final NewRows inserted;
    private final NewRows updated;
    private final RowLocations deleted = new RowLocations();
    private final @Nullable UnsafeProjection alignment;
    private final JoinedRow withRowId = new JoinedRow();

    TaskWriter(TaskWriters job) {
      Storage storage = job.access.storage();
      this.inserted = new NewRows(storage, job.inserts, job.inlining, job.tasks == 1);
      this.updated = new NewRows(storage, job.versions, job.inlining, job.tasks == 1);
      this.alignment =
          job.alignment.isEmpty() ? null : UnsafeProjection.create(Catalyst.seq(job.alignment));
    }

    @Override
    public void insert(InternalRow row) throws IOException {
      inserted.write(alignment == null ? row : alignment.apply(row));
    }

    @Override
    public void delete(InternalRow metadata, InternalRow location) {
      deleted.add(location.getLong(0), location.getLong(1));
    }

    @Override
    public void update(InternalRow metadata, InternalRow location, InternalRow row)
        throws IOException {
      delete(metadata, location);
      // Other writers leave some rows with no id that is worth keeping.
      if (metadata.isNullAt(0) || metadata.getLong(0) >= InternalColumns.FIRST_PROVISIONAL_ROW_ID) {
        inserted.write(row);
      } else {
        updated.write(withRowId.apply(row, metadata));
      }
    }

    @Override
    public WriterCommitMessage commit() throws IOException {
      return new Parcel<>(new TaskResult(inserted.finish(), updated.finish(), deleted.compact()));
    }

    @Override
    public void abort() throws IOException {
      try {
        inserted.abort();
      } finally {
        updated.abort();
      }
    }

    @Override
    public void close() throws IOException {
      try (inserted) {
        updated.close();
      }
    }
  }
}
