package dev.pintail.engine.internal.write;

import static java.util.Objects.requireNonNullElse;

import dev.pintail.engine.query.Output;
import dev.pintail.engine.query.Scope;
import dev.pintail.model.Column;
import dev.pintail.model.Field;
import dev.pintail.model.RowSet;
import dev.pintail.model.Table;
import dev.pintail.model.file.InlinedRow;
import dev.pintail.model.file.Inlining;
import dev.pintail.model.file.InternalColumns;
import dev.pintail.model.file.WriteSpec;
import dev.pintail.storage.Storage;
import dev.pintail.transaction.RowEditor;
import dev.pintail.transaction.Transaction;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Puts one table's new rows where {@link Inlining} wants them: in the catalog, or in files. A new
 * version of a row has its row id after its values.
 */
public final class RowSink {
  public final Inlining inlining;
  final Supplier<Scope> scope;
  final Storage storage;
  final RowEditor editor;
  private final UnaryOperator<String> bindSortKey;

  public RowSink(
      Supplier<Scope> scope,
      Transaction transaction,
      Table table,
      UnaryOperator<String> bindSortKey) {
    this.scope = scope;
    this.storage = transaction.storage();
    this.editor = transaction.rows(table);
    this.inlining = editor.inlining();
    this.bindSortKey = bindSortKey;
  }

  /** Runs the query once, and returns its number of rows. {@code few} if they fit in memory. */
  public long insert(String query, boolean few) {
    WriteSpec spec = editor.writeSpec(false);
    if (few && inlining.mayTake(1)) {
      return add(read(fields(false), query), false);
    }
    String rows = query;
    if (spec.partitioning().isPartitioned() && inlining.mayTake(1)) {
      // Few rows could make as many files, and would lose their order.
      rows = "FROM " + scope.get().materialize(query);
      if (inlining.mayTake(count(rows))) {
        return insert(rows, true);
      }
    }
    // Only writing the rows shows how many there are, so a large load pays nothing for inlining.
    try (StagedFiles staged = StagedFiles.write(scope.get(), storage, spec, rows, bindSortKey)) {
      long count = staged.rowCount();
      List<List<@Nullable Object>> small =
          count > 0 && inlining.mayTake(count, staged.bytes()) ? staged.rows() : List.of();
      if (!small.isEmpty() && inlining.takes(small)) {
        editor.addRows(small, List.of());
      } else {
        editor.addFiles(staged.publish());
      }
      return count;
    }
  }

  /** Returns the number of rows. */
  public long add(List<List<@Nullable Object>> rows, boolean areVersions) {
    List<List<@Nullable Object>> values =
        areVersions ? rows.stream().map(row -> row.subList(0, row.size() - 1)).toList() : rows;
    if (!inlining.takes(values)) {
      write(rows, areVersions);
    } else if (areVersions) {
      editor.addRows(values, rows.stream().map(RowSink::rowIdOf).toList());
    } else {
      editor.addRows(inlining.sorted() && rows.size() > 1 ? sorted(rows) : rows, List.of());
    }
    return rows.size();
  }

  /** Adds the {@code count} rows of a query, which may run more than once. */
  public void addVersions(String query, long count) {
    if (!inlining.mayTake(count)) {
      writeVersions(query);
    } else if (count > 0) {
      add(read(fields(true), query), true);
    }
  }

  /** Moves to files the uncommitted rows that an ALTER has left unfit for inlining. */
  public void rehouse() {
    List<List<@Nullable Object>> versions = new ArrayList<>();
    for (InlinedRow row : editor.takeRowsThatCannotBeInlined()) {
      List<@Nullable Object> version = new ArrayList<>(row.values());
      version.add(row.rowId());
      versions.add(version);
    }
    if (!versions.isEmpty()) {
      write(versions, true);
    }
  }

  List<Field> fields(boolean ofVersions) {
    List<Column> columns = new ArrayList<>(editor.table().columns());
    if (ofVersions) {
      columns.add(InternalColumns.ROW_ID);
    }
    return Output.fieldsFor(columns);
  }

  List<List<@Nullable Object>> read(List<Field> fields, String query) {
    return scope.get().connection().rows(fields, query);
  }

  /** {@code from} is a query that starts with FROM. */
  long count(String from) {
    return scope.get().connection().number("SELECT count(*) " + from);
  }

  void writeFiles(String query, boolean keepRowIds) {
    WriteSpec spec = editor.writeSpec(keepRowIds);
    editor.addFiles(StagedFiles.publish(scope.get(), storage, spec, query, bindSortKey));
  }

  private void write(List<List<@Nullable Object>> rows, boolean areVersions) {
    String query = scope.get().select(new RowSet(fields(areVersions), rows));
    if (areVersions) {
      writeVersions(query);
    } else {
      writeFiles(query, false);
    }
  }

  /** A row that is not committed yet has no id to keep. */
  private void writeVersions(String query) {
    String isCommitted =
        "coalesce(%s < %s, false)"
            .formatted(RowChanges.ROW_ID, InternalColumns.FIRST_PROVISIONAL_ROW_ID);
    writeFiles("FROM (%s) WHERE %s".formatted(query, isCommitted), true);
    String uncommitted = "FROM (%s) WHERE NOT %s".formatted(query, isCommitted);
    if (count(uncommitted) > 0) {
      writeFiles(uncommitted, false);
    }
  }

  private List<List<@Nullable Object>> sorted(List<List<@Nullable Object>> rows) {
    List<Field> named = editor.table().columns().stream().map(InputRows::fieldOf).toList();
    String query =
        "FROM (%s) ORDER BY %s"
            .formatted(
                scope.get().select(new RowSet(named, rows)),
                String.join(", ", StagedFiles.order(editor.writeSpec(false), bindSortKey)));
    return scope.get().connection().settings().withDefaults(() -> read(named, query));
  }

  private static Long rowIdOf(List<@Nullable Object> version) {
    return (Long)
        requireNonNullElse(
            version.get(version.size() - 1), InternalColumns.FIRST_PROVISIONAL_ROW_ID);
  }
}
