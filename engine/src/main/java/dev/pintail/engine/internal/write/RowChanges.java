package dev.pintail.engine.internal.write;

import static java.util.Objects.requireNonNull;

import dev.pintail.engine.Merge;
import dev.pintail.engine.query.DuckConnection;
import dev.pintail.engine.query.Output;
import dev.pintail.engine.query.Scope;
import dev.pintail.engine.query.Target;
import dev.pintail.engine.query.VirtualColumn;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.Field;
import dev.pintail.model.FileId;
import dev.pintail.model.Type;
import dev.pintail.model.file.Deletions;
import dev.pintail.model.file.InlinedRow;
import dev.pintail.model.file.InternalColumns;
import dev.pintail.scan.ScanPlan;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * Applies an UPDATE, DELETE or MERGE that has been put as one query over a scan of its target. The
 * query has the columns of {@link Target#IDENTITY}.
 */
public final class RowChanges {
  /** The column that holds the row id. */
  public static final String ROW_ID = Output.nameFor(InternalColumns.ROW_ID);

  /** The column that holds the name of a row's {@link Merge.Action}, or NULL if it stays. */
  static final String ACTION = Scope.PREFIX + "action";

  /** The columns that tell where a row is stored. */
  static final List<String> LOCATION =
      List.of(VirtualColumn.SOURCE.columnName(), VirtualColumn.POSITION.columnName());

  /** From a table with more, the changed rows might not fit in memory. */
  private static final int FEW_ROWS = 2_048;

  private final RowSink sink;
  private final Scope scope;
  private final ScanPlan plan;
  private final Map<FileId, RoaringBitmap> positions = new TreeMap<>();
  private final Map<Long, InlinedRow> inlined = new TreeMap<>();
  private long removed;

  /** The plan is the one whose scan the query reads. */
  public RowChanges(RowSink sink, ScanPlan plan) {
    this.sink = sink;
    this.scope = sink.scope.get();
    this.plan = plan;
  }

  /** A row may come more than once. */
  public long delete(String query) {
    removeAll("FROM (" + query + ")", row -> remove(row.getLong(1), row.getLong(2)));
    return removed;
  }

  /** The query gives whole rows, each at most once. */
  public long update(String query) {
    if (plan.maxRows() > FEW_ROWS) {
      return merge("SELECT *, '%s' AS %s FROM (%s)".formatted(Merge.Action.UPDATE, ACTION, query));
    }
    List<Field> fields = new ArrayList<>();
    LOCATION.forEach(name -> fields.add(new Field(name, Type.INT64)));
    fields.addAll(sink.fields(true));
    List<List<@Nullable Object>> rows = sink.read(fields, query);
    rows.forEach(
        row -> removeOnce((Long) requireNonNull(row.get(0)), (Long) requireNonNull(row.get(1))));
    recordDeletes();
    return sink.add(rows.stream().map(row -> row.subList(2, row.size())).toList(), true);
  }

  /** The query gives whole rows, with an {@link #ACTION}. */
  public long merge(String query) {
    String rows = "FROM %s WHERE %s".formatted(scope.materialize(query), ACTION);
    removeAll(
        "%s <> '%s'".formatted(rows, Merge.Action.INSERT),
        row -> removeOnce(row.getLong(1), row.getLong(2)));
    String updates = "%s = '%s'".formatted(rows, Merge.Action.UPDATE);
    sink.addVersions(updates, sink.count(updates));
    String inserts = "%s = '%s'".formatted(rows, Merge.Action.INSERT);
    long inserted = sink.count(inserts);
    if (inserted > 0) {
      // As in DuckDB, the rows that a merge inserts are not offered for inlining.
      sink.writeFiles(inserts, false);
    }
    return removed + inserted;
  }

  /** {@code from} is a query that starts with FROM. */
  private void removeAll(String from, DuckConnection.RowConsumer removal) {
    scope.connection().forEachRow("SELECT " + String.join(", ", LOCATION) + " " + from, removal);
    recordDeletes();
  }

  private void removeOnce(long source, long position) {
    if (!remove(source, position)) {
      throw ErrorCode.AMBIGUOUS_MERGE.error(
          "Several source rows match one row of \"%s\", so the statement has no single result."
              + " Remove the duplicates from the source.",
          sink.editor.table().name());
    }
  }

  /** False if the row has been removed already. */
  private boolean remove(long source, long position) {
    boolean first =
        source < 0
            ? inlined.put(position, plan.inlinedRows().get((int) position)) == null
            : positions
                .computeIfAbsent(
                    plan.files().get((int) source).file().id(), unused -> new RoaringBitmap())
                .checkedAdd(Deletions.position(position));
    removed += first ? 1 : 0;
    return first;
  }

  private void recordDeletes() {
    sink.editor.delete(positions, inlined.values(), scope.connection().jobRunner(sink.storage));
  }
}
