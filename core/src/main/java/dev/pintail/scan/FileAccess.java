package dev.pintail.scan;

import dev.pintail.model.Column;
import dev.pintail.model.FileId;
import dev.pintail.model.Filter;
import java.time.ZoneId;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What a commit asks of an engine, to find out what its rivals have done to rows in files. */
public interface FileAccess {
  /**
   * The wanted rows of a plan that has only files. An engine may give other rows of the plan too.
   *
   * @param columns those of the plan whose values are wanted, which include the filter's
   * @param rowIds in order; null for any
   * @param zone in which old timestamps are read after their column has gained a time zone
   */
  record Search(
      ScanPlan plan,
      List<Column> columns,
      Filter filter,
      @Nullable List<Long> rowIds,
      ZoneId zone) {}

  /** A row of a file, with the snapshot that wrote it. */
  record Found(
      FileId file, int position, long rowId, long snapshot, List<@Nullable Object> values) {}

  DeleteFileCodec deleteFiles();

  /** Hands over the rows one at a time, in any order. */
  void search(Search search, Consumer<Found> rows);
}
