package dev.pintail.spark.internal.stream;

import dev.pintail.model.ChangeKind;
import dev.pintail.model.Column;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.Filter;
import dev.pintail.model.SnapshotInfo;
import dev.pintail.model.Table;
import dev.pintail.scan.History;
import dev.pintail.spark.internal.lake.TableVersion;
import dev.pintail.spark.internal.read.ChangeScanBuilder;
import dev.pintail.spark.internal.read.ReadOptions;
import dev.pintail.spark.internal.read.ScanTask;
import dev.pintail.spark.internal.read.TaskReaders;
import dev.pintail.transaction.Transaction;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Collectors;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.connector.read.streaming.MicroBatchStream;
import org.apache.spark.sql.connector.read.streaming.Offset;
import org.apache.spark.sql.connector.read.streaming.ReadLimit;
import org.apache.spark.sql.connector.read.streaming.SupportsTriggerAvailableNow;
import org.jspecify.annotations.Nullable;

/**
 * Follows a table, snapshot by snapshot. Its columns stay those that the table had when the stream
 * started.
 */
public abstract class TableStream implements MicroBatchStream, SupportsTriggerAvailableNow {
  private static final Duration IDLE_STEP = Duration.ofMinutes(1);

  final TableVersion version;
  final TaskReaders readers;
  final ReadOptions options;

  private long lastAvailable = Long.MAX_VALUE;
  private boolean runsOnce;
  private Instant nextIdleStep = Instant.MIN;
  private @Nullable Planned planned;

  /** Spark asks for the tasks of one batch several times. */
  private record Planned(long first, long last, List<ScanTask> tasks) {}

  private record MaxSnapshots(long count) implements ReadLimit {}

  TableStream(TableVersion version, TaskReaders readers, ReadOptions options) {
    if (options.endingVersion().isPresent()) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "A stream has no endingVersion. Read the changes as a batch.");
    }
    this.version = version;
    this.readers = readers;
    this.options = options;
  }

  /** A stream of the change feed. */
  public static TableStream ofChanges(
      TableVersion version, TaskReaders readers, ReadOptions options) {
    return new TableStream(version, readers, options) {
      @Override
      List<ScanTask> tasks(History history, long first, long last) {
        return ChangeScanBuilder.tasks(
            version, readers, history.at(last).changesSince(first, version.table()), Filter.all());
      }
    };
  }

  /** The tasks for a span of snapshots, both ends included. */
  abstract List<ScanTask> tasks(History history, long first, long last);

  @Override
  public Offset initialOffset() {
    return new StreamOffset(
        version.table().uuid(), options.startingVersion().orElse(StreamOffset.WHOLE_TABLE), null);
  }

  @Override
  public Offset deserializeOffset(String json) {
    StreamOffset offset = StreamOffset.parse(json);
    if (!offset.table.equals(version.table().uuid())) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "The checkpoint is of another table than %s, which may have been replaced since. Start"
              + " with a new checkpoint.",
          version.name());
    }
    return offset;
  }

  @Override
  public void prepareForTriggerAvailableNow() {
    lastAvailable = version.lake().read(Transaction::snapshot).id();
    runsOnce = true;
  }

  @Override
  public Offset latestOffset() {
    throw new UnsupportedOperationException("Spark gives the start of the batch");
  }

  @Override
  public Offset latestOffset(Offset start, ReadLimit limit) {
    StreamOffset from = (StreamOffset) start;
    try (Transaction lake = version.lake().begin()) {
      requireSameHistory(lake.history(), from);
      long end = end(lake, from.next, limit);
      return end == from.next
          ? from
          : new StreamOffset(from.table, end, timeOf(lake.history(), end - 1).orElse(null));
    }
  }

  /** Spark puts it aside for a trigger that runs only one batch. */
  @Override
  public ReadLimit getDefaultReadLimit() {
    OptionalLong most = options.maxSnapshotsPerTrigger();
    return most.isPresent() ? new MaxSnapshots(most.getAsLong()) : ReadLimit.allAvailable();
  }

  private long end(Transaction lake, long first, ReadLimit limit) {
    if (lake.definitions().findTable(version.table().id()).isEmpty()) {
      throw ErrorCode.NOT_FOUND.error(
          "The table %s has been dropped or replaced, so its stream has ended.", version.name());
    }
    long end = Math.min(lake.snapshot().id(), lastAvailable) + 1;
    if (first == StreamOffset.WHOLE_TABLE || first >= end) {
      return Math.max(first, end);
    }
    if (limit instanceof MaxSnapshots most) {
      end = Math.min(end, first + most.count);
    }
    // An idle stream still moves on, or the expiry of others' snapshots would stop it. But a sink
    // in this lake may commit even an empty batch, and the two must not chase each other.
    boolean idle =
        !runsOnce
            && end > lake.snapshot().id()
            && lake.history().snapshots(first, end - 1).stream().noneMatch(this::touchesTable);
    if (idle && Instant.now().isBefore(nextIdleStep)) {
      return first;
    }
    nextIdleStep = idle ? Instant.now().plus(IDLE_STEP) : Instant.MIN;
    return end;
  }

  private boolean touchesTable(SnapshotInfo snapshot) {
    return !snapshot.changes().complete()
        || Arrays.stream(ChangeKind.values())
            .anyMatch(kind -> snapshot.changes().has(kind, version.table().id()));
  }

  @Override
  public synchronized InputPartition[] planInputPartitions(Offset start, Offset end) {
    long first = ((StreamOffset) start).next;
    long last = ((StreamOffset) end).next - 1;
    if (planned == null || planned.first != first || planned.last != last) {
      History history = version.lake().read(Transaction::history);
      requireSameHistory(history, (StreamOffset) start);
      requireSameHistory(history, (StreamOffset) end);
      planned = new Planned(first, last, first > last ? List.of() : plan(history, first, last));
    }
    return planned.tasks.toArray(InputPartition[]::new);
  }

  private List<ScanTask> plan(History history, long first, long last) {
    History.Version end = history.at(last);
    end.definitions()
        .findTable(version.table().id())
        .filter(table -> last > version.snapshot())
        .ifPresent(this::requireKnownColumns);
    return first == StreamOffset.WHOLE_TABLE
        ? readers.divide(end.plan(version.table(), Filter.all()), Filter.all())
        : tasks(history, first, last);
  }

  /**
   * New rows may lack a dropped column, or not fit the old type. New and renamed columns do no
   * harm.
   */
  private void requireKnownColumns(Table now) {
    Map<Long, Column> current =
        Column.flatten(now.columns()).collect(Collectors.toMap(Column::id, column -> column));
    for (Column column : Column.flatten(version.table().columns()).toList()) {
      Column same = current.get(column.id());
      if (same == null
          || (same.nullable() && !column.nullable())
          || (!column.type().isNested() && !same.type().equals(column.type()))) {
        throw ErrorCode.CONFLICT.error(
            "The column \"%s\" of %s has been dropped or changed. Start the stream again, and it"
                + " goes on with the new columns.",
            column.name(), version.name());
      }
    }
  }

  @Override
  public PartitionReaderFactory createReaderFactory() {
    return readers;
  }

  @Override
  public void commit(Offset end) {}

  @Override
  public void stop() {}

  @Override
  public String toString() {
    return version.name();
  }

  private void requireSameHistory(History history, StreamOffset offset) {
    long last = offset.next - 1;
    if (offset.lastTime != null
        && (last > history.newest()
            || !timeOf(history, last).orElse(offset.lastTime).equals(offset.lastTime))) {
      throw ErrorCode.CONFLICT.error(
          "The stream of %s has read a snapshot %s that the lake has since lost, as after a"
              + " restore. Start with a new checkpoint.",
          version.name(), last);
    }
  }

  /** Empty if the snapshot has expired. */
  private static Optional<Instant> timeOf(History history, long snapshot) {
    return history.snapshots(snapshot, snapshot).stream()
        .map(info -> info.snapshot().time())
        .findFirst();
  }
}
