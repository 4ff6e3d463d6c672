package dev.pintail.load.internal;

import static java.util.stream.Collectors.joining;

import dev.pintail.engine.Merge;
import dev.pintail.engine.TableWriter;
import dev.pintail.engine.query.DuckConnection;
import dev.pintail.engine.query.RowShape;
import dev.pintail.engine.query.Scope;
import dev.pintail.load.internal.file.Source;
import dev.pintail.load.internal.value.Cells;
import dev.pintail.load.internal.value.ColumnNames;
import dev.pintail.model.Column;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.Names;
import dev.pintail.model.Type;
import dev.pintail.model.TypeKind;
import dev.pintail.model.file.RowIds;
import dev.pintail.model.value.DuckSql;
import dev.pintail.transaction.NewRows;
import dev.pintail.transaction.Transaction;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Puts the files' rows into the table, and finds the ids that they got. */
final class RowWriter {
  private static final String FILE = Scope.PREFIX + "file";

  /** Not {@code rowid}, which a column of that name would hide. */
  private static final String STAGED = "c";

  /** A file with more rows makes a data file of its own, and its rows need not be told apart. */
  private static final long MAX_GATHERED_ROWS = 100_000;

  /** Sorting scatters the ids of a file's rows among the others', and each range is recorded. */
  private static final long MAX_GATHERED_ROWS_IF_SORTED = 1_000;

  private final TableWriter writer;
  private final Scope scope;
  private final DuckConnection connection;

  private final TargetTable target;
  private final NewRows newRows;
  private final LoadedRows loadedRows;
  private final Map<Source, RowIds> written = new HashMap<>();

  /** The files that are written together next. */
  private final List<Source> sources = new ArrayList<>();

  RowWriter(Scope scope, Transaction transaction, TargetTable target, TableWriter.Binder binder) {
    this.scope = scope;
    this.connection = scope.connection();
    this.writer = new TableWriter(scope, transaction, target.table(), binder);
    this.target = target;
    this.newRows = transaction.loadedFiles(target.table()).newRows();
    this.loadedRows = new LoadedRows(scope, transaction, target.table());
  }

  /** Gives the ids of the rows that each file has inserted or updated. */
  Map<Source, RowIds> write(List<Source> all) {
    for (Source source : all) {
      if (target.key().isEmpty() && !isGathered(source)) {
        writeGathered();
        insertAlone(source);
      } else if (source.rowCount() > 0) {
        sources.add(source);
      }
    }
    writeGathered();
    return written;
  }

  /** A variant may come back from a data file in another form, and would not be recognised. */
  private boolean isGathered(Source source) {
    long most =
        target.table().sortKeys().isEmpty() ? MAX_GATHERED_ROWS : MAX_GATHERED_ROWS_IF_SORTED;
    return source.rowCount() <= most
        && (source.rowCount() == 0
            || target.targetsOf(source).stream()
                .noneMatch(column -> column.type().contains(kind -> kind == TypeKind.VARIANT)));
  }

  private void writeGathered() {
    if (sources.size() == 1 && target.key().isEmpty()) {
      insertAlone(sources.get(0));
    } else if (!sources.isEmpty()) {
      writeStaged(stage());
    }
    sources.clear();
  }

  private void insertAlone(Source source) {
    long mark = newRows.nextId();
    requireCount(source, insert(target.columnsOf(source), rowsOf(source)));
    written.put(source, RowIds.between(mark, newRows.nextId()));
  }

  /** Gathers the rows, so that many small files do not become as many data files. */
  private String stage() {
    String staging =
        scope.table(
            target.table().columns().stream()
                .map(column -> staged(column.name()) + " " + column.type())
                .collect(joining(", ", FILE + " INTEGER, ", "")));
    for (int i = 0; i < sources.size(); i++) {
      Source source = sources.get(i);
      String insert =
          "INSERT INTO %s (%s, %s) SELECT %s, * FROM (%s)"
              .formatted(staging, FILE, staged(target.columnsOf(source)), i, rowsOf(source));
      requireCount(source, connection.execute(insert));
    }
    return staging;
  }

  /** Files with the same columns go together: one that a file lacks keeps its value or default. */
  private void writeStaged(String staging) {
    if (!target.key().isEmpty()) {
      requireUniqueKeys(staging);
    }
    Map<Set<String>, List<String>> groups = new LinkedHashMap<>();
    for (int i = 0; i < sources.size(); i++) {
      Set<String> names = new LinkedHashSet<>(target.columnsOf(sources.get(i)));
      groups.computeIfAbsent(names, unused -> new ArrayList<>()).add(Integer.toString(i));
    }
    for (Map.Entry<Set<String>, List<String>> group : groups.entrySet()) {
      List<String> columns = List.copyOf(group.getKey());
      String only = " WHERE %s IN (%s)".formatted(FILE, String.join(", ", group.getValue()));
      String from = " FROM " + staging + (groups.size() == 1 ? "" : only);
      long mark = newRows.nextId();
      if (target.key().isEmpty()) {
        insert(columns, "SELECT " + staged(columns) + from);
      } else {
        writer.merge(
            Merge.upsert(target.key().toArray(String[]::new)),
            columns.stream()
                .map(column -> staged(column) + " AS " + Names.quote(column))
                .collect(joining(", ", "SELECT ", from)));
      }
      trace(mark, target.key().isEmpty() ? columns : target.key(), from);
    }
    for (Source source : sources) {
      if (written.getOrDefault(source, RowIds.NONE).count() < source.rowCount()) {
        throw new IllegalStateException("Not all rows of " + source.file().name() + " were found");
      }
    }
  }

  private void trace(long mark, List<String> names, String from) {
    List<Column> columns = names.stream().map(target.table()::column).toList();
    String rows = "SELECT %s, rowid, %s%s".formatted(FILE, staged(names), from);
    (target.key().isEmpty()
            ? loadedRows.matchByValue(mark, columns, rows)
            : loadedRows.matchByKey(mark, columns, rows))
        .forEach((file, ids) -> written.put(sources.get(file), ids));
  }

  private long insert(List<String> columns, String rows) {
    return writer.insert(RowShape.of(target.table(), columns), rows);
  }

  private void requireUniqueKeys(String staging) {
    String key = staged(target.key());
    List<Long> rowIds =
        connection.query(
            "SELECT unnest(list_sort(min(rowid, 2))) FROM (SELECT rowid, %s FROM %s SEMI JOIN (SELECT %s FROM %s GROUP BY ALL HAVING count(*) > 1 ORDER BY ALL LIMIT 1) d USING (%s))"
                .formatted(key, staging, key, staging, key),
            row -> row.getLong(1));
    if (!rowIds.isEmpty()) {
      String texts =
          target.key().stream()
              .map(column -> DuckSql.cast(staged(column), Type.VARCHAR))
              .collect(joining(", "));
      String value =
          connection.text(
              "SELECT concat_ws(', ', %s) FROM %s WHERE rowid = %s"
                  .formatted(texts, staging, rowIds.get(0)));
      throw ErrorCode.AMBIGUOUS_MERGE.error(
          "%s, column %s: The key %s is a duplicate of that in %s. Keep one row for each key. To"
              + " let a later file win, load the files one at a time.",
          place(staging, rowIds.get(1)),
          ColumnNames.list(target.key()),
          Cells.show(String.valueOf(value)),
          place(staging, rowIds.get(0)));
    }
  }

  private String place(String staging, long rowId) {
    long row =
        connection.number("SELECT count(*) FROM %s WHERE rowid < %s".formatted(staging, rowId));
    int file = 0;
    while (row >= sources.get(file).rowCount()) {
      row -= sources.get(file++).rowCount();
    }
    return sources.get(file).place(row);
  }

  private String rowsOf(Source source) {
    return source.query(scope, target.targetsOf(source));
  }

  private String staged(String column) {
    return STAGED + target.table().column(column).id();
  }

  private String staged(List<String> columns) {
    return columns.stream().map(this::staged).collect(joining(", "));
  }

  private static void requireCount(Source source, long count) {
    if (count != source.rowCount()) {
      throw source.file().changed();
    }
  }
}
