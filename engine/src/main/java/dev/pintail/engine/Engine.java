package dev.pintail.engine;

import dev.pintail.Lake;
import dev.pintail.engine.internal.duckdb.DuckDb;
import dev.pintail.engine.internal.read.FilterSql;
import dev.pintail.engine.internal.read.ScanQuery;
import dev.pintail.engine.internal.upkeep.DuckJobRunner;
import dev.pintail.engine.internal.write.ArrowInput;
import dev.pintail.engine.internal.write.RowChanges;
import dev.pintail.engine.internal.write.TableWriter;
import dev.pintail.engine.query.DuckConnection;
import dev.pintail.engine.query.Output;
import dev.pintail.engine.query.Scope;
import dev.pintail.model.Column;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.Filter;
import dev.pintail.model.LakeException;
import dev.pintail.model.Settings;
import dev.pintail.model.Table;
import dev.pintail.model.TableName;
import dev.pintail.model.value.Values;
import dev.pintail.scan.LakeReader;
import dev.pintail.scan.ScanPlan;
import dev.pintail.transaction.RowEditor;
import dev.pintail.transaction.Transaction;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.arrow.c.ArrowArrayStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes the rows of lakes, in this process. One engine serves any number of lakes and
 * threads.
 *
 * <pre>{@code
 * try (Lake lake = Lake.open("sqlite:lake.db"); Engine engine = Engine.start()) {
 *   TableName trees = TableName.of("trees");
 *   lake.transact(transaction -> {
 *     transaction.createTable(trees, List.of(ColumnSpec.of("height", Type.INT32)));
 *     engine.append(transaction, trees, List.of(List.of(12), List.of(31)));
 *   });
 *   engine.scan(lake.latest(), trees).where(Filter.greaterThan("height", 20)).toList();
 * }
 * }</pre>
 */
public final class Engine implements AutoCloseable {
  private final DuckDb database = new DuckDb();

  private Engine() {}

  public static Engine start() {
    return new Engine();
  }

  /** A scan of all rows and columns of a table, as the reader sees it. */
  public Scan scan(LakeReader reader, TableName name) {
    Table table = reader.table(name);
    return new Scan(database, reader, table, table.columns(), Filter.all());
  }

  /**
   * Appends rows that have one value for each column, in the table's order. {@link Values} lists
   * what each type accepts. A few rows are kept in the catalog, and more go to Parquet files. The
   * rows are iterated once, perhaps on another thread, and need not fit in memory.
   *
   * @return how many rows were appended
   */
  public long append(Transaction transaction, TableName name, Iterable<? extends List<?>> rows) {
    Table table = transaction.table(name);
    RowEditor editor = transaction.rows(table);
    Iterator<List<@Nullable Object>> remaining =
        StreamSupport.stream(rows.spliterator(), false).map(row -> coerce(table, row)).iterator();
    List<List<@Nullable Object>> first = new ArrayList<>();
    for (long limit = editor.inliningLimit(); first.size() <= limit && remaining.hasNext(); ) {
      first.add(remaining.next());
    }
    if (!remaining.hasNext() && table.sortKeys().isEmpty() && editor.shouldInline(first)) {
      editor.addRows(first, List.of());
      return first.size();
    }
    return write(
        transaction,
        table,
        (scope, writer) -> {
          if (!remaining.hasNext()) {
            return writer.insertRows(first);
          }
          Stream<List<@Nullable Object>> rest =
              StreamSupport.stream(
                  Spliterators.spliteratorUnknownSize(remaining, Spliterator.ORDERED), false);
          return writer.insert(
              scope.select(
                  Output.fieldsFor(table.columns()),
                  () -> Stream.concat(first.stream(), rest).iterator(),
                  first.size()),
              false);
        });
  }

  /**
   * Appends all batches of an Arrow reader, and closes it. Columns are matched by name, and those
   * that the batches lack get their defaults. A column's Arrow type must be the table's, or one
   * that widens to it.
   *
   * @return how many rows were appended
   */
  public long append(
      Transaction transaction, TableName name, ArrowReader batches, BufferAllocator allocator) {
    try (batches;
        ArrowArrayStream stream = ArrowArrayStream.allocateNew(allocator)) {
      Table table = transaction.table(name);
      return write(
          transaction,
          table,
          (scope, writer) ->
              writer.insert(
                  ArrowInput.select(scope.connection, table, batches, allocator, stream), false));
    } catch (IOException e) {
      throw new LakeException(
          ErrorCode.STORAGE, "Cannot close the Arrow reader: " + e.getMessage(), e);
    }
  }

  /** Deletes the rows that match a filter, and returns how many. */
  public long delete(Transaction transaction, TableName name, Filter filter) {
    Table table = transaction.table(name);
    return write(
        transaction,
        table,
        (scope, writer) -> {
          ScanPlan plan = transaction.plan(table, filter);
          List<Output> outputs =
              Stream.concat(table.columns().stream().map(Output::of), RowChanges.IDENTITY.stream())
                  .toList();
          return new RowChanges(writer, plan)
              .delete(
                  "FROM (%s) WHERE %s"
                      .formatted(
                          ScanQuery.of(scope, transaction.storage(), plan, outputs),
                          filter.accept(new FilterSql(table))));
        });
  }

  /**
   * Flushes inlined rows, compacts files, expires snapshots and deletes unused files, as the lake's
   * options say.
   */
  public void checkpoint(Lake lake) {
    try (DuckConnection connection = database.connect()) {
      lake.checkpoint(
          new DuckJobRunner(connection, lake.storage(), UnaryOperator.identity()),
          Settings.DEFAULT);
    }
  }

  /** A connection of its own, for a program that writes SQL for the engine. */
  public DuckConnection connect() {
    return database.connect();
  }

  @Override
  public void close() {
    database.close();
  }

  private long write(
      Transaction transaction, Table table, BiFunction<Scope, TableWriter, Long> work) {
    try (DuckConnection connection = database.connect();
        Scope scope = connection.scope()) {
      return work.apply(
          scope, new TableWriter(scope, transaction, table, UnaryOperator.identity()));
    }
  }

  private static List<@Nullable Object> coerce(Table table, List<?> row) {
    List<Column> columns = table.columns();
    if (row.size() != columns.size()) {
      throw new LakeException(
          ErrorCode.INVALID_VALUE,
          "Table \"%s\" has %s columns, but a row has %s values."
              .formatted(table.name(), columns.size(), row.size()));
    }
    List<@Nullable Object> values = new ArrayList<>(row.size());
    for (Object value : row) {
      Column column = columns.get(values.size());
      try {
        values.add(value == null ? null : Values.coerce(column.type(), value));
      } catch (LakeException e) {
        throw new LakeException(
            e.code(), "Column \"%s\": %s".formatted(column.name(), e.getMessage()), e);
      }
    }
    return values;
  }
}
