package dev.pintail.spark.internal.write;

import dev.pintail.spark.internal.lake.Parcel;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.apache.spark.sql.connector.write.WriterCommitMessage;
import org.jspecify.annotations.Nullable;

/** What one task of a write has done. None of it counts until the driver commits it. */
record TaskResult(NewRows.Result inserted, NewRows.Result updated, RowLocations deleted)
    implements Serializable {
  /** A task that failed has no message. */
  static List<TaskResult> of(@Nullable WriterCommitMessage[] messages) {
    return Arrays.stream(messages)
        .filter(Objects::nonNull)
        .map(message -> (TaskResult) ((Parcel<?>) message).open())
        .toList();
  }
}
