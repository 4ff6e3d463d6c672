package dev.pintail.engine.internal.write;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.pintail.engine.internal.duckdb.ResultValues;
import dev.pintail.engine.internal.parquet.ParquetDeleteFiles;
import dev.pintail.engine.query.Output;
import dev.pintail.engine.query.Scope;
import dev.pintail.engine.query.VirtualColumn;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.Field;
import dev.pintail.model.FileId;
import dev.pintail.model.LakeException;
import dev.pintail.model.Type;
import dev.pintail.model.file.Deletions;
import dev.pintail.model.file.InlinedRow;
import dev.pintail.model.file.InternalColumns;
import dev.pintail.model.value.DuckSql;
import dev.pintail.scan.ScanPlan;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** Applies an UPDATE, DELETE or MERGE that has been put as one query over a scan of its target. */
public final class RowChanges {
  /** The column of a change query that holds a row's {@link Action}. */
  public static final String ACTION = Scope.PREFIX + "action";

  /** The column of a change query that holds the row id. */
  public static final String ROW_ID = Output.nameFor(InternalColumns.ROW_ID);

  /** What a scan of the target must give besides its columns. */
  public static final List<Output> IDENTITY =
      List.of(
          Output.of(VirtualColumn.SOURCE),
          Output.of(VirtualColumn.POSITION),
          Output.of(VirtualColumn.ROW_ID).as(ROW_ID));

  /** Those of them that tell where a row is stored. */
  public static final List<String> LOCATION =
      List.of(VirtualColumn.SOURCE.columnName(), VirtualColumn.POSITION.columnName());

  /** What happens to a row. */
  public enum Action {
    DELETE,
    UPDATE,
    INSERT;

    /** The value of the {@link #ACTION} column. */
    public String sql() {
      return DuckSql.literal(name());
    }
  }

  private final TableWriter writer;
  private final Scope scope;
  private final ScanPlan plan;
  private final Map<FileId, RoaringBitmap> positions = new TreeMap<>();
  private final Map<Long, InlinedRow> inlined = new TreeMap<>();
  private long removed;

  /** The plan is the one whose scan the query reads. */
  public RowChanges(TableWriter writer, ScanPlan plan) {
    this.writer = writer;
    this.scope = writer.scope;
    this.plan = plan;
  }

  /**
   * Deletes the rows that a query with the {@link #IDENTITY} columns gives, and returns how many. A
   * row may come more than once.
   */
  public long delete(String query) {
    scope.connection.forEachRow(
        "SELECT %s FROM (%s)".formatted(String.join(", ", LOCATION), query),
        row -> remove(row.getLong(1), row.getLong(2)));
    recordDeletes();
    return removed;
  }

  /**
   * Updates rows, and returns how many.
   *
   * @param query with the {@link #IDENTITY} columns and those of {@link Output#fieldsFor}, and each
   *     row at most once
   */
  public long update(String query) {
    if (plan.maxRows() > 2_048) {
      return merge("SELECT *, %s AS %s FROM (%s)".formatted(Action.UPDATE.sql(), ACTION, query));
    }
    List<Field> fields =
        new ArrayList<>(
            List.of(
                new Field(VirtualColumn.SOURCE.columnName(), Type.INT64),
                new Field(VirtualColumn.POSITION.columnName(), Type.INT64)));
    fields.addAll(versionFields());
    List<List<@Nullable Object>> rows = ResultValues.rows(scope.connection, fields, query);
    rows.forEach(
        row -> removeOnce((Long) requireNonNull(row.get(0)), (Long) requireNonNull(row.get(1))));
    recordDeletes();
    addVersions(rows.stream().map(row -> row.subList(2, row.size())).toList());
    return rows.size();
  }

  /**
   * Deletes, updates and inserts rows, and returns how many.
   *
   * @param query with the columns that {@link #update} needs, and {@link #ACTION}, which is NULL
   *     for a row that stays
   */
  public long merge(String query) {
    String table = scope.materialize(query);
    Function<Action, String> rowsOf =
        action -> "FROM %s WHERE %s = %s".formatted(table, ACTION, action.sql());
    scope.connection.forEachRow(
        "SELECT %s FROM %s WHERE %s <> %s"
            .formatted(String.join(", ", LOCATION), table, ACTION, Action.INSERT.sql()),
        row -> removeOnce(row.getLong(1), row.getLong(2)));
    recordDeletes();
    insertVersions(
        rowsOf.apply(Action.UPDATE),
        scope.connection.number("SELECT count(*) " + rowsOf.apply(Action.UPDATE)));
    long inserted = scope.connection.number("SELECT count(*) " + rowsOf.apply(Action.INSERT));
    if (inserted > 0) {
      writer.writeFiles(rowsOf.apply(Action.INSERT), false);
    }
    return removed + inserted;
  }

  /** Adds the {@code count} rows of a query under the row ids that it gives. */
  public void insertVersions(String query, long count) {
    if (count > writer.editor.inliningLimit()) {
      writer.writeVersions(query);
    } else if (count > 0) {
      addVersions(ResultValues.rows(scope.connection, versionFields(), query));
    }
  }

  /** The row id, then the table's columns. */
  private List<Field> versionFields() {
    return Output.fieldsFor(
        Stream.concat(Stream.of(InternalColumns.ROW_ID), writer.editor.table().columns().stream())
            .toList());
  }

  private void addVersions(List<List<@Nullable Object>> versions) {
    List<List<@Nullable Object>> rows =
        versions.stream().map(row -> row.subList(1, row.size())).toList();
    List<Long> rowIds =
        versions.stream()
            .map(
                row ->
                    (Long) requireNonNullElse(row.get(0), InternalColumns.FIRST_PROVISIONAL_ROW_ID))
            .toList();
    if (writer.editor.shouldInline(rows)) {
      writer.editor.addRows(rows, rowIds);
    } else {
      writer.writeVersions(writer.selectVersions(rows, rowIds));
    }
  }

  private void removeOnce(long source, long position) {
    if (!remove(source, position)) {
      throw new LakeException(
          ErrorCode.AMBIGUOUS_MERGE,
          "Several source rows match one row of \"%s\", so the statement has no single result. Remove the duplicates from the source."
              .formatted(writer.editor.table().name()));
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
    writer.editor.delete(
        positions,
        inlined.values(),
        new ParquetDeleteFiles(scope.connection.database, writer.storage));
  }
}
