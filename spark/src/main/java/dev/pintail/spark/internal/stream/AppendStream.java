package dev.pintail.spark.internal.stream;

import dev.pintail.model.ChangeKind;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.Filter;
import dev.pintail.model.SnapshotInfo;
import dev.pintail.model.TableId;
import dev.pintail.scan.DeleteFileCodec;
import dev.pintail.scan.FileTask;
import dev.pintail.scan.History;
import dev.pintail.scan.RowSelection;
import dev.pintail.scan.ScanPlan;
import dev.pintail.spark.internal.lake.TableVersion;
import dev.pintail.spark.internal.parquet.DeleteFiles;
import dev.pintail.spark.internal.read.ReadOptions;
import dev.pintail.spark.internal.read.ScanTask;
import dev.pintail.spark.internal.read.TaskReaders;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;

/**
 * Follows the rows that are added to a table. It has no way to tell of a row that is deleted or
 * updated.
 */
public final class AppendStream extends TableStream {
  public AppendStream(TableVersion version, TaskReaders readers, ReadOptions options) {
    super(version, readers, options);
  }

  @Override
  List<ScanTask> tasks(History history, long first, long last) {
    History.ChangeFeed feed = history.at(last).changesSince(first, version.table());
    NavigableSet<Long> changing =
        mightDelete(history, first, last) ? deletingSnapshots(feed) : new TreeSet<>();
    if (changing.isEmpty()) {
      return inserted(feed);
    }
    if (!options.skipsChangeCommits()) {
      throw ErrorCode.UNSUPPORTED.error(
          "Snapshot %s deleted or updated rows of %s, which a stream of appends cannot show. Read"
              + " %s.changes, or set the option skipChangeCommits to leave out such snapshots.",
          changing.first(), version.name(), version.name());
    }
    List<ScanTask> tasks = new ArrayList<>();
    changing.add(last + 1);
    long start = first;
    for (long skipped : changing) {
      if (start < skipped) {
        tasks.addAll(inserted(history.at(skipped - 1).changesSince(start, version.table())));
      }
      start = skipped + 1;
    }
    return tasks;
  }

  private List<ScanTask> inserted(History.ChangeFeed feed) {
    return readers.divide(feed.plan(RowSelection.Kind.INSERTED, Filter.all()), Filter.all());
  }

  private boolean mightDelete(History history, long first, long last) {
    TableId id = version.table().id();
    return history.snapshots(first, last).stream()
        .map(SnapshotInfo::changes)
        .anyMatch(
            changes ->
                !changes.complete()
                    || changes.has(ChangeKind.DELETED_FROM_TABLE, id)
                    || changes.has(ChangeKind.INLINED_DELETE, id));
  }

  /** A flush is listed as a delete too, so this looks at the deletions themselves. */
  private NavigableSet<Long> deletingSnapshots(History.ChangeFeed feed) {
    ScanPlan deleted = feed.plan(RowSelection.Kind.DELETED, Filter.all());
    DeleteFileCodec codec = new DeleteFiles(version.reader().storage());
    NavigableSet<Long> snapshots = new TreeSet<>();
    deleted.inlinedRows().forEach(row -> snapshots.add(row.end()));
    for (FileTask file : deleted.files()) {
      Arrays.stream(file.deleted(deleted.selection(), codec).stamps())
          .distinct()
          .forEach(snapshots::add);
    }
    return snapshots;
  }
}
