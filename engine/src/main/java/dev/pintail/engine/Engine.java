package dev.pintail.engine;

import dev.pintail.Lake;
import dev.pintail.engine.internal.duckdb.DuckDb;
import dev.pintail.engine.internal.upkeep.DuckJobRunner;
import dev.pintail.engine.query.DuckConnection;
import dev.pintail.engine.query.LakeSql;
import dev.pintail.engine.query.Scope;
import dev.pintail.maintenance.JobRunner;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.Filter;
import dev.pintail.model.LakeException;
import dev.pintail.model.RowSet;
import dev.pintail.model.Schema;
import dev.pintail.model.Table;
import dev.pintail.model.TableName;
import dev.pintail.model.value.Values;
import dev.pintail.procedure.Arguments;
import dev.pintail.procedure.Caller;
import dev.pintail.procedure.Procedures;
import dev.pintail.scan.LakeReader;
import dev.pintail.transaction.Savepoint;
import dev.pintail.transaction.Transaction;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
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
  /** What procedures call a lake that no statement has named. */
  private static final String LAKE_NAME = "lake";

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
    return append(transaction, name, List.of(), rows);
  }

  /** The same for rows that have one value for each of these columns. Others get their defaults. */
  public long append(
      Transaction transaction,
      TableName name,
      List<String> columns,
      Iterable<? extends List<?>> rows) {
    return write(transaction, name, writer -> writer.append(columns, rows));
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
    return closing(
        batches, () -> write(transaction, name, writer -> writer.append(batches, allocator)));
  }

  /** Deletes the rows that match a filter, and returns how many. */
  public long delete(Transaction transaction, TableName name, Filter filter) {
    return write(
        transaction, name, writer -> writer.delete(writer.target(filter, false), null, null));
  }

  /** The same for a condition in SQL. Unlike a filter, it rules out no file unopened. */
  public long delete(Transaction transaction, TableName name, Expression condition) {
    return write(
        transaction,
        name,
        writer -> writer.delete(writer.target(Filter.all(), true), null, condition));
  }

  /**
   * Sets columns in the rows that match a filter, and returns how many. The rows keep their ids.
   *
   * @param values by column, each a value or an {@link Expression} over the row as it was
   */
  public long update(
      Transaction transaction, TableName name, Map<String, ?> values, Filter filter) {
    return write(
        transaction,
        name,
        writer -> writer.update(writer.target(filter, true), values, null, null));
  }

  /** The same for a condition in SQL. Unlike a filter, it rules out no file unopened. */
  public long update(
      Transaction transaction, TableName name, Map<String, ?> values, Expression condition) {
    return write(
        transaction,
        name,
        writer -> writer.update(writer.target(Filter.all(), true), values, null, condition));
  }

  /**
   * Merges rows that have one value for each of these columns, and returns how many rows were
   * inserted, updated or deleted. The rows are iterated once, perhaps on another thread, and need
   * not fit in memory. Two with the same key are refused.
   */
  public long merge(
      Transaction transaction,
      TableName name,
      Merge merge,
      List<String> columns,
      Iterable<? extends List<?>> rows) {
    return write(transaction, name, writer -> writer.merge(merge, columns, rows));
  }

  /**
   * The same for all batches of an Arrow reader, which is closed. They are read as for an append.
   */
  public long merge(
      Transaction transaction,
      TableName name,
      Merge merge,
      ArrowReader batches,
      BufferAllocator allocator) {
    return closing(
        batches, () -> write(transaction, name, writer -> writer.merge(merge, batches, allocator)));
  }

  /**
   * Flushes inlined rows, compacts files, expires snapshots and deletes unused files, as the lake's
   * options say.
   */
  public void checkpoint(Lake lake) {
    call(lake, "checkpoint", Map.of());
  }

  /**
   * Runs a procedure, such as {@code merge_adjacent_files}, with the arguments that it has in SQL,
   * by name. It commits what it changes.
   */
  public RowSet call(Lake lake, String procedure, Map<String, ?> arguments) {
    try (DuckConnection connection = database.connect()) {
      return Procedures.get(procedure)
          .runAlone(
              lake, LAKE_NAME, lake::begin, runner(connection, lake), Arguments.of(arguments));
    }
  }

  /** The same as part of a transaction of the lake, which the caller commits. */
  public RowSet call(
      Lake lake, Transaction transaction, String procedure, Map<String, ?> arguments) {
    try (DuckConnection connection = database.connect()) {
      Caller caller =
          new Caller.Plain(lake, LAKE_NAME, transaction, runner(connection, lake), true);
      return atomically(
          transaction, () -> Procedures.get(procedure).run(caller, Arguments.of(arguments)));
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

  private long write(Transaction transaction, TableName name, ToLongFunction<TableWriter> work) {
    try (LazyScope scope = new LazyScope()) {
      TableWriter writer =
          new TableWriter(scope, transaction, transaction.table(name), TableWriter.Binder.NONE);
      return atomically(transaction, () -> work.applyAsLong(writer));
    }
  }

  private static JobRunner runner(DuckConnection connection, Lake lake) {
    return new DuckJobRunner(connection, lake.storage(), LakeSql.PLAIN, Schema.MAIN);
  }

  /** Work that fails leaves the transaction as it was. */
  private static <T> T atomically(Transaction transaction, Supplier<T> work) {
    Savepoint before = transaction.savepoint();
    try {
      return work.get();
    } catch (RuntimeException | Error e) {
      transaction.rollbackTo(before);
      throw e;
    } finally {
      transaction.release(before);
    }
  }

  private static long closing(ArrowReader batches, LongSupplier work) {
    try (batches) {
      return work.getAsLong();
    } catch (IOException e) {
      throw new LakeException(
          ErrorCode.STORAGE, "Cannot close the Arrow reader: " + e.getMessage(), e);
    }
  }

  /** Connects at its first use, as a connection costs more than a small commit. */
  private final class LazyScope implements Supplier<Scope>, AutoCloseable {
    private @Nullable Scope scope;

    @Override
    public Scope get() {
      if (scope == null) {
        scope = database.connect().scope();
      }
      return scope;
    }

    @Override
    public void close() {
      if (scope != null) {
        try {
          scope.close();
        } finally {
          scope.connection.close();
        }
      }
    }
  }
}
