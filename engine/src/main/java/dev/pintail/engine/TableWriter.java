package dev.pintail.engine;

import static java.util.Objects.requireNonNullElse;

import dev.pintail.engine.internal.parquet.InexactValues;
import dev.pintail.engine.internal.read.SqlCondition;
import dev.pintail.engine.internal.write.ChangeQuery;
import dev.pintail.engine.internal.write.InputRows;
import dev.pintail.engine.internal.write.MergeQuery;
import dev.pintail.engine.internal.write.RowChanges;
import dev.pintail.engine.internal.write.RowSink;
import dev.pintail.engine.internal.write.ScanTarget;
import dev.pintail.engine.internal.write.StoredSource;
import dev.pintail.engine.query.Output;
import dev.pintail.engine.query.RowShape;
import dev.pintail.engine.query.Scope;
import dev.pintail.engine.query.SyntaxTrees;
import dev.pintail.engine.query.Target;
import dev.pintail.model.Column;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.Field;
import dev.pintail.model.Filter;
import dev.pintail.model.LakeException;
import dev.pintail.model.Names;
import dev.pintail.model.Table;
import dev.pintail.model.value.Values;
import dev.pintail.scan.ScanPlan;
import dev.pintail.transaction.Transaction;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.ToLongBiFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.jspecify.annotations.Nullable;

/**
 * Changes the rows of one table in a transaction, for a program that writes SQL for the engine.
 * {@link Engine} has the same for one that has values. Each change returns its number of rows. One
 * that fails may be half made, and the caller must roll it back.
 */
public final class TableWriter {
  /** Prepares for DuckDB the expressions that a table stores, which may call macros. */
  public record Binder(UnaryOperator<String> sortKeys, UnaryOperator<String> defaults) {
    public static final Binder NONE =
        new Binder(UnaryOperator.identity(), UnaryOperator.identity());
  }

  private final Supplier<Scope> scope;
  private final Transaction transaction;
  private final Table table;
  private final Binder binder;
  private final RowSink sink;

  public TableWriter(Scope scope, Transaction transaction, Table table, Binder binder) {
    this(() -> scope, transaction, table, binder);
  }

  /** Rows that are inlined as they are need no scope, and so no connection. */
  TableWriter(Supplier<Scope> scope, Transaction transaction, Table table, Binder binder) {
    this.scope = scope;
    this.transaction = transaction;
    this.table = table;
    this.binder = binder;
    this.sink = new RowSink(scope, transaction, table, binder.sortKeys);
  }

  /** Inserts whole rows, whose values are of the classes that {@link Values} lists. */
  public long insertRows(List<List<@Nullable Object>> rows) {
    sink.add(rows, false);
    return rows.size();
  }

  /**
   * Inserts the whole rows of a query, as {@link RowShape} gives them. It runs once.
   *
   * @param few whether the rows are known to fit in memory
   */
  public long insertRows(String query, boolean few) {
    return sink.insert(query, few);
  }

  /** Inserts the rows of a query, which runs once and has one column for each given one. */
  public long insert(RowShape shape, String query) {
    return insert(shape, query, scope.get().connection().describe(query));
  }

  /** The same if the names and DuckDB types of the query's columns are known. */
  public long insert(RowShape shape, String query, List<Map.Entry<String, String>> columns) {
    shape.requireWidth(columns.size());
    return sink.insert(
        shape.fromQuery(InexactValues.refused(query, columns, shape.given()), binder.defaults),
        false);
  }

  /** Adds the {@code count} whole rows of a query under the row ids that it gives too. */
  public void insertVersions(String query, long count) {
    sink.addVersions(query, count);
  }

  /**
   * Deletes the rows that a query over a scan of the plan gives, with their {@link
   * Target#IDENTITY}. A row may come more than once.
   */
  public long delete(ScanPlan plan, String query) {
    return new RowChanges(sink, plan).delete(query);
  }

  /**
   * Deletes the rows that meet a condition.
   *
   * @param others further items of FROM
   */
  public long delete(Target target, @Nullable String others, @Nullable Expression condition) {
    return target.run(new ChangeQuery(table, target).delete(others, condition), this::delete);
  }

  /**
   * Sets columns to values and {@link Expression}s, in the rows that meet a condition.
   *
   * @param others further items of FROM. If a row matches several of theirs, one match wins
   */
  public long update(
      Target target,
      Map<String, ?> values,
      @Nullable String others,
      @Nullable Expression condition) {
    return change(
        target,
        new ChangeQuery(table, target).update(values, others, condition),
        RowChanges::update);
  }

  /**
   * Merges an item of FROM, which may be read several times. Each update and insert must list its
   * values.
   *
   * @param rowNumber SQL that tells the source's rows apart, with which it is joined only once
   */
  public long merge(Target target, Merge merge, String source, @Nullable String rowNumber) {
    return change(
        target,
        new MergeQuery(new ChangeQuery(table, target), merge, source).sql(rowNumber),
        RowChanges::merge);
  }

  /**
   * Merges the rows of a query, which runs once. Its columns have the names of the table's, or of
   * the merge's extra ones. Two rows with one key are refused.
   */
  public long merge(Merge merge, String query) {
    check(merge.condition());
    for (Merge.Clause clause : merge.clauses()) {
      check(clause.condition());
      check(clause.message());
      requireNonNullElse(clause.values(), Map.of()).values().forEach(this::check);
    }
    StoredSource source = new StoredSource(scope.get(), table, merge, query);
    return merge(
        new ScanTarget(
            scope.get(),
            transaction,
            table,
            source.candidates(),
            StoredSource.TARGET_ALIAS,
            merge.condition() != null),
        source.spelledOut(binder.defaults),
        source.reference(),
        source.rowNumber());
  }

  /** Moves to files the uncommitted rows that an ALTER has left unfit for inlining. */
  public void rehouseAfterAlter() {
    sink.rehouse();
  }

  long delete(Filter filter, @Nullable Expression condition) {
    check(condition);
    return delete(
        new ScanTarget(scope.get(), transaction, table, filter, null, condition != null),
        null,
        condition);
  }

  long update(Map<String, ?> values, Filter filter, @Nullable Expression condition) {
    check(condition);
    values.values().forEach(this::check);
    return update(
        new ScanTarget(scope.get(), transaction, table, filter, null, condition != null),
        values,
        null,
        condition);
  }

  long append(ArrowReader batches, BufferAllocator allocator) {
    return InputRows.withBatches(
        scope.get().connection(),
        batches,
        allocator,
        name -> field(name, List.of()),
        (names, query) -> insert(RowShape.of(table, names), query));
  }

  /** Inserts a program's rows, which are iterated once and need not fit in memory. */
  long append(List<String> columns, Iterable<? extends List<?>> rows) {
    RowShape shape = RowShape.of(table, columns);
    List<Column> given = shape.given();
    Iterator<List<@Nullable Object>> rest =
        InputRows.coerced(table, given.stream().map(InputRows::fieldOf).toList(), rows);
    List<List<@Nullable Object>> first = new ArrayList<>();
    while (sink.inlining.mayTake(first.size()) && rest.hasNext()) {
      first.add(rest.next());
    }
    boolean few = !rest.hasNext();
    Optional<List<List<@Nullable Object>>> whole = few ? shape.complete(first) : Optional.empty();
    if (whole.isPresent()) {
      return insertRows(whole.get());
    }
    List<Field> fields = Output.fieldsFor(given);
    String query = scope.get().select(fields, () -> InputRows.concat(first, rest), first.size());
    return sink.insert(
        given.size() == table.columns().size() ? query : shape.fromQuery(query, binder.defaults),
        few);
  }

  long merge(Merge merge, List<String> columns, Iterable<? extends List<?>> rows) {
    List<Field> fields =
        columns.isEmpty()
            ? Stream.concat(
                    table.columns().stream().map(InputRows::fieldOf), merge.extraColumns().stream())
                .toList()
            : columns.stream().map(name -> field(name, merge.extraColumns())).toList();
    if (fields.stream().distinct().count() < fields.size()) {
      throw ErrorCode.INVALID_STATEMENT.error(
          "A column of the rows to merge is given more than once.");
    }
    return merge(
        merge, scope.get().select(fields, () -> InputRows.coerced(table, fields, rows), 1));
  }

  long merge(Merge merge, ArrowReader batches, BufferAllocator allocator) {
    return InputRows.withBatches(
        scope.get().connection(),
        batches,
        allocator,
        name -> field(name, merge.extraColumns()),
        (names, query) -> merge(merge, query));
  }

  /** Refuses a program's text that is not one whole expression, or that could exhaust its stack. */
  private void check(@Nullable Object value) {
    if (value instanceof Expression expression && !expression.equals(Expression.DEFAULT)) {
      SqlCondition.parse(new SyntaxTrees(scope.get().connection()), expression.sql());
    }
  }

  private Field field(String name, List<Field> extra) {
    return extra.stream()
        .filter(field -> Names.same(field.name(), name))
        .findFirst()
        .orElseGet(() -> InputRows.fieldOf(table.column(name)));
  }

  private long change(Target target, String query, ToLongBiFunction<RowChanges, String> apply) {
    try {
      return target.run(query, (plan, sql) -> apply.applyAsLong(new RowChanges(sink, plan), sql));
    } catch (LakeException e) {
      // DuckDB blames the first column of our select list for an aggregate further on.
      String blame = '"' + Target.IDENTITY.get(0).name() + "\" must appear in the GROUP BY";
      throw e.getMessage().contains(blame)
          ? ErrorCode.INVALID_STATEMENT.error(
              "A column cannot be set to an aggregate. Compute it first, or in SQL in a subquery.")
          : e;
    }
  }
}
