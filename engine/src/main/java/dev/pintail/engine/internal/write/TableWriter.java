package dev.pintail.engine.internal.write;

import dev.pintail.engine.internal.duckdb.ResultValues;
import dev.pintail.engine.query.Output;
import dev.pintail.engine.query.Scope;
import dev.pintail.model.Field;
import dev.pintail.model.RowSet;
import dev.pintail.model.Table;
import dev.pintail.model.file.InlinedRow;
import dev.pintail.model.file.InternalColumns;
import dev.pintail.model.file.WriteSpec;
import dev.pintail.storage.Storage;
import dev.pintail.transaction.RowEditor;
import dev.pintail.transaction.Transaction;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Adds rows to one table in a transaction: inlined if they are few, and in files otherwise. */
public final class TableWriter {
  private static final long FILE_OVERHEAD_BYTES = 1 << 20;

  final Scope scope;
  final Storage storage;
  public final RowEditor editor;
  private final UnaryOperator<String> bindExpression;

  /** {@code bindExpression} prepares a stored sort expression for DuckDB. */
  public TableWriter(
      Scope scope, Transaction transaction, Table table, UnaryOperator<String> bindExpression) {
    this.scope = scope;
    this.storage = transaction.storage();
    this.editor = transaction.rows(table);
    this.bindExpression = bindExpression;
  }

  /**
   * Inserts the rows of a query, which runs once, and returns their number.
   *
   * @param source with the columns of {@link Output#fieldsFor}
   * @param small whether the rows are known to be few enough to hold in memory
   */
  public long insert(String source, boolean small) {
    WriteSpec spec = editor.writeSpec(false);
    List<Field> fields = Output.fieldsFor(spec.columns());
    long limit = editor.inliningLimit();
    if (limit > 0 && small) {
      return insertRows(ResultValues.rows(scope.connection, fields, source));
    }
    String rows = source;
    if (limit > 0 && spec.partitioning().isPartitioned()) {
      // Few rows could make as many files, and would lose their order.
      rows = "FROM " + scope.materialize(source);
      if (scope.connection.number("SELECT count(*) " + rows) <= limit) {
        return insertRows(ResultValues.rows(scope.connection, fields, rows));
      }
    }
    // Only writing the rows shows how many there are, so a large load pays nothing for inlining.
    try (StagedFiles staged = StagedFiles.write(scope, storage, spec, rows, bindExpression)) {
      long count = staged.rowCount();
      // Rows that are plainly too large to inline stay out of the heap.
      boolean mayInline =
          count > 0
              && count <= limit
              && staged.bytes() <= FILE_OVERHEAD_BYTES + count * RowEditor.MAX_INLINED_ROW_BYTES;
      List<List<@Nullable Object>> few = mayInline ? staged.rows() : List.of();
      if (!few.isEmpty() && editor.shouldInline(few)) {
        editor.addRows(few, List.of());
      } else {
        editor.addFiles(staged.publish());
      }
      return count;
    }
  }

  /**
   * Inserts rows whose values are of the classes that {@link Values} lists, and returns their
   * number.
   */
  public long insertRows(List<List<@Nullable Object>> rows) {
    Table table = editor.table();
    if (!editor.shouldInline(rows)) {
      writeFiles(scope.select(new RowSet(Output.fieldsFor(table.columns()), rows)), false);
    } else if (rows.size() > 1 && !table.sortKeys().isEmpty() && editor.sortsInlinedRows()) {
      List<Field> named =
          table.columns().stream().map(column -> new Field(column.name(), column.type())).toList();
      String sorted =
          "FROM (%s) ORDER BY %s"
              .formatted(
                  scope.select(new RowSet(named, rows)),
                  String.join(", ", StagedFiles.order(editor.writeSpec(false), bindExpression)));
      editor.addRows(
          scope
              .connection
              .settings()
              .withDefaults(() -> ResultValues.rows(scope.connection, named, sorted)),
          List.of());
    } else {
      editor.addRows(rows, List.of());
    }
    return rows.size();
  }

  /**
   * Writes to files the uncommitted inlined rows that an ALTER has left with columns that cannot be
   * inlined.
   */
  public void rehouseAfterAlter() {
    List<InlinedRow> rows = editor.takeRowsThatCannotBeInlined();
    if (!rows.isEmpty()) {
      writeVersions(
          selectVersions(
              rows.stream().map(InlinedRow::values).toList(),
              rows.stream().map(InlinedRow::rowId).toList()));
    }
  }

  /** A query for rows in memory, with the column {@link InternalColumns#ROW_ID}. */
  String selectVersions(List<List<@Nullable Object>> rows, List<Long> rowIds) {
    List<Field> fields =
        Output.fieldsFor(
            Stream.concat(editor.table().columns().stream(), Stream.of(InternalColumns.ROW_ID))
                .toList());
    return scope.select(
        new RowSet(
            fields,
            IntStream.range(0, rows.size())
                .mapToObj(
                    i -> {
                      List<@Nullable Object> values = new ArrayList<>(rows.get(i));
                      values.add(rowIds.get(i));
                      return values;
                    })
                .toList()));
  }

  /**
   * Writes new versions of rows to files. A row that is not committed yet has no id to keep. The
   * query runs more than once.
   */
  void writeVersions(String source) {
    String provisional =
        Output.nameFor(InternalColumns.ROW_ID) + " >= " + InternalColumns.FIRST_PROVISIONAL_ROW_ID;
    String committed = "FROM (%s) WHERE NOT coalesce(%s, true)".formatted(source, provisional);
    String uncommitted = "FROM (%s) WHERE coalesce(%s, true)".formatted(source, provisional);
    writeFiles(committed, true);
    if (scope.connection.number("SELECT count(*) " + uncommitted) > 0) {
      writeFiles(uncommitted, false);
    }
  }

  void writeFiles(String source, boolean keepRowIds) {
    try (StagedFiles staged =
        StagedFiles.write(scope, storage, editor.writeSpec(keepRowIds), source, bindExpression)) {
      editor.addFiles(staged.publish());
    }
  }
}
