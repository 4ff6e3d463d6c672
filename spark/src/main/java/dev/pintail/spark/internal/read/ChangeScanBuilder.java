package dev.pintail.spark.internal.read;

import dev.pintail.model.Column;
import dev.pintail.model.Filter;
import dev.pintail.model.Table;
import dev.pintail.model.file.InternalColumns;
import dev.pintail.scan.History;
import dev.pintail.scan.RowSelection;
import dev.pintail.spark.internal.lake.TableVersion;
import dev.pintail.spark.internal.types.SparkFilters;
import dev.pintail.transaction.Transaction;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.connector.read.streaming.MicroBatchStream;

/** Prepares a scan of a table's change feed. */
public final class ChangeScanBuilder extends PrunedScanBuilder {
  private final ReadOptions options;

  public ChangeScanBuilder(
      TableVersion version, ReadOptions options, Function<TaskReaders, MicroBatchStream> stream) {
    super(version, outputsOf(version.table()), List.of(), stream);
    this.options = options;
  }

  /** Underscores set the feed's own columns apart from any of the table's that have their names. */
  public static List<Output> outputsOf(Table table) {
    List<Output> outputs = new ArrayList<>();
    for (RowFact fact : List.of(RowFact.SNAPSHOT_ID, RowFact.ROW_ID, RowFact.CHANGE_TYPE)) {
      String name = fact.columnName();
      while (Column.named(table.columns(), name).isPresent()) {
        name = "_" + name;
      }
      outputs.add(new Output(name, null, fact));
    }
    table.columns().forEach(column -> outputs.add(Output.of(column)));
    return outputs;
  }

  /** The tasks that read both sides of a feed. */
  public static List<ScanTask> tasks(
      TableVersion version, TaskReaders readers, History.ChangeFeed feed, Filter filter) {
    UpdatedRows updates =
        readers.outputs().stream().anyMatch(output -> output.fact() == RowFact.CHANGE_TYPE)
            ? UpdatedRows.find(version, feed)
            : UpdatedRows.NONE;
    return Stream.of(RowSelection.Kind.DELETED, RowSelection.Kind.INSERTED)
        .flatMap(side -> readers.divide(feed.plan(side, filter), filter).stream())
        .map(task -> task.with(updates))
        .toList();
  }

  @Override
  public Scan build() {
    return new ChangeScan();
  }

  /**
   * The first snapshot that the query's own conditions admit, so that it needs none that has
   * expired.
   */
  private long leastSnapshot() {
    Column snapshots =
        InternalColumns.SNAPSHOT_ID.withName(outputsOf(version.table()).get(0).name());
    return leastSnapshot(new SparkFilters(List.of(snapshots)).allOf(given));
  }

  private long leastSnapshot(Filter filter) {
    if (filter instanceof Filter.Compare compare) {
      return switch (compare.operator()) {
        case EQUAL, GREATER_OR_EQUAL -> (Long) compare.value();
        case GREATER -> Math.min((Long) compare.value(), version.snapshot()) + 1;
        default -> 0L;
      };
    }
    if (filter instanceof Filter.In in) {
      return in.values().stream().mapToLong(Long.class::cast).reduce(Long.MAX_VALUE, Math::min);
    }
    if (filter instanceof Filter.And all) {
      return all.parts().stream().mapToLong(this::leastSnapshot).reduce(0, Math::max);
    }
    return filter instanceof Filter.Or any
        ? any.parts().stream().mapToLong(this::leastSnapshot).reduce(Long.MAX_VALUE, Math::min)
        : 0;
  }

  private final class ChangeScan extends LakeScan {
    ChangeScan() {
      super(ChangeScanBuilder.this);
    }

    @Override
    public String description() {
      return "changes of " + version.name();
    }

    @Override
    public Optional<ScannedRows> scannedRows() {
      return options.endingVersion().isPresent()
          ? Optional.empty()
          : ScannedRows.of(version, pushed);
    }

    @Override
    public InputPartition[] planInputPartitions() {
      History history = version.lake().read(Transaction::history);
      long first = Math.max(options.startingVersion().orElse(0), leastSnapshot());
      long last = options.endingVersion().orElse(version.snapshot());
      History.ChangeFeed feed = history.at(last).changesSince(first, version.table());
      return tasks(version, readers, feed, pushed).toArray(InputPartition[]::new);
    }
  }
}
