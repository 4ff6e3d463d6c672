package dev.pintail.spark.internal.read;

import static java.util.Objects.requireNonNull;

import dev.pintail.model.Filter;
import dev.pintail.scan.History;
import dev.pintail.scan.RowSelection;
import dev.pintail.scan.ScanPlan;
import dev.pintail.spark.internal.lake.SparkTasks;
import dev.pintail.spark.internal.lake.TableVersion;
import java.io.IOException;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

/** By snapshot, the ids of the rows that it both deleted and inserted. */
public record UpdatedRows(Map<Long, Roaring64NavigableMap> bySnapshot) implements Serializable {
  public static final UpdatedRows NONE = new UpdatedRows(Map.of());

  /**
   * Reads the ids of both sides on the executors, which spares the feed a shuffle of whole rows.
   */
  static UpdatedRows find(TableVersion version, History.ChangeFeed feed) {
    TaskReaders readers =
        TaskReaders.of(
            version, Output.all(List.of(), List.of(RowFact.SNAPSHOT_ID, RowFact.ROW_ID)));
    ScanPlan inserted = feed.plan(RowSelection.Kind.INSERTED, Filter.all());
    Map<Long, Roaring64NavigableMap> both =
        inserted.maxRows() == 0
            ? Map.of()
            : ids(readers, feed.plan(RowSelection.Kind.DELETED, Filter.all()));
    if (both.isEmpty()) {
      return NONE;
    }
    Map<Long, Roaring64NavigableMap> added = ids(readers, inserted);
    both.keySet().retainAll(added.keySet());
    both.forEach((snapshot, ids) -> ids.and(requireNonNull(added.get(snapshot))));
    return new UpdatedRows(both);
  }

  /** The ids of all rows of a plan. The readers give a row's snapshot, and then its id. */
  public static UpdatedRows of(TaskReaders readers, ScanPlan plan) {
    return new UpdatedRows(ids(readers, plan));
  }

  public boolean contains(long snapshot, long rowId) {
    Roaring64NavigableMap ids = bySnapshot.get(snapshot);
    return ids != null && ids.contains(rowId);
  }

  private static Map<Long, Roaring64NavigableMap> ids(TaskReaders readers, ScanPlan plan) {
    Map<Long, Roaring64NavigableMap> all = new HashMap<>();
    SparkTasks.map(readers.divide(plan, Filter.all()), task -> ids(readers, task))
        .forEach(
            part ->
                part.forEach(
                    (snapshot, ids) ->
                        all.computeIfAbsent(snapshot, unused -> new Roaring64NavigableMap())
                            .or(ids)));
    return all;
  }

  private static Map<Long, Roaring64NavigableMap> ids(TaskReaders readers, ScanTask task)
      throws IOException {
    Map<Long, Roaring64NavigableMap> ids = new HashMap<>();
    readers.forEachRow(
        task,
        row -> {
          if (!row.isNullAt(1)) {
            ids.computeIfAbsent(row.getLong(0), unused -> new Roaring64NavigableMap())
                .addLong(row.getLong(1));
          }
        });
    ids.values().forEach(Roaring64NavigableMap::runOptimize);
    return ids;
  }
}
