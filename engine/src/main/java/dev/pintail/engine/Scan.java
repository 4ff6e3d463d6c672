package dev.pintail.engine;

import static java.util.stream.Collectors.joining;

import dev.pintail.engine.internal.duckdb.DuckDb;
import dev.pintail.engine.internal.duckdb.EngineErrors;
import dev.pintail.engine.internal.duckdb.ResultValues;
import dev.pintail.engine.internal.read.FilterSql;
import dev.pintail.engine.internal.read.ScanQuery;
import dev.pintail.engine.query.DuckConnection;
import dev.pintail.engine.query.Output;
import dev.pintail.engine.query.Scope;
import dev.pintail.model.Column;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.Field;
import dev.pintail.model.Filter;
import dev.pintail.model.LakeException;
import dev.pintail.model.Names;
import dev.pintail.model.Table;
import dev.pintail.scan.LakeReader;
import java.io.IOException;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.duckdb.DuckDBResultSet;

/**
 * A read of one table. It never changes: refining it gives a new scan. Files that the filter rules
 * out are not opened.
 */
public final class Scan {
  private static final int ROWS_PER_BATCH = 65_536;

  private final DuckDb database;
  private final LakeReader reader;
  private final Table table;
  private final List<Column> columns;
  private final Filter filter;

  Scan(DuckDb database, LakeReader reader, Table table, List<Column> columns, Filter filter) {
    this.database = database;
    this.reader = reader;
    this.table = table;
    this.columns = columns;
    this.filter = filter;
  }

  /** Only these columns, in this order. */
  public Scan select(String... names) {
    if (names.length == 0) {
      throw new LakeException(ErrorCode.INVALID_ARGUMENT, "A scan needs at least one column.");
    }
    return new Scan(
        database,
        reader,
        table,
        Arrays.stream(names).map(table::column).distinct().toList(),
        filter);
  }

  /** Only the rows that also match this filter. It may use columns that are not selected. */
  public Scan where(Filter condition) {
    return new Scan(database, reader, table, columns, filter.and(condition));
  }

  public long count() {
    return run((connection, query) -> connection.number("SELECT count(*) FROM (" + query + ")"));
  }

  public void forEach(Consumer<Row> action) {
    List<Field> fields =
        columns.stream().map(column -> new Field(column.name(), column.type())).toList();
    run(
        (connection, query) -> {
          connection.forEachRow(
              ResultValues.selectAll(fields, query),
              row -> action.accept(new Row(fields, ResultValues.readAll(row, fields))));
          return fields;
        });
  }

  public List<Row> toList() {
    List<Row> rows = new ArrayList<>();
    forEach(rows::add);
    return rows;
  }

  /**
   * Gives the rows to {@code action} as Arrow batches. The reader is closed when the action
   * returns.
   */
  public void readArrow(BufferAllocator allocator, ArrowAction action) throws IOException {
    try (DuckConnection connection = database.connect();
        Scope scope = connection.scope();
        Statement statement = connection.run(query(scope));
        ArrowReader batches =
            (ArrowReader)
                statement
                    .getResultSet()
                    .unwrap(DuckDBResultSet.class)
                    .arrowExportStream(allocator, ROWS_PER_BATCH)) {
      action.accept(batches);
    } catch (SQLException e) {
      throw EngineErrors.translate(e);
    }
  }

  /** Consumes Arrow batches. */
  public interface ArrowAction {
    void accept(ArrowReader batches) throws IOException;
  }

  private <T> T run(BiFunction<DuckConnection, String, T> work) {
    try (DuckConnection connection = database.connect();
        Scope scope = connection.scope()) {
      return work.apply(connection, query(scope));
    }
  }

  private String query(Scope scope) {
    String scan =
        ScanQuery.of(
            scope,
            reader.storage(),
            reader.plan(table, filter),
            table.columns().stream()
                .filter(column -> columns.contains(column) || filter.mentions(column.name()))
                .map(Output::of)
                .toList());
    return "SELECT %s FROM (%s) WHERE %s"
        .formatted(
            columns.stream().map(column -> Names.quote(column.name())).collect(joining(", ")),
            scan,
            filter.accept(new FilterSql(table)));
  }
}
