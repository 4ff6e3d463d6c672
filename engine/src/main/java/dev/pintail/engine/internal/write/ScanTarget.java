package dev.pintail.engine.internal.write;

import static java.util.Objects.requireNonNullElse;

import dev.pintail.engine.internal.read.FilterSql;
import dev.pintail.engine.internal.read.ScanQuery;
import dev.pintail.engine.query.Output;
import dev.pintail.engine.query.Scope;
import dev.pintail.engine.query.Target;
import dev.pintail.engine.query.VirtualColumn;
import dev.pintail.model.Column;
import dev.pintail.model.Filter;
import dev.pintail.model.Names;
import dev.pintail.model.Table;
import dev.pintail.scan.ScanPlan;
import dev.pintail.transaction.Transaction;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.ToLongBiFunction;
import org.jspecify.annotations.Nullable;

/** The rows of a table that match a filter, for a statement that needs no rewriting. */
public record ScanTarget(String reference, String alias, ScanPlan plan) implements Target {
  /**
   * Only the columns that are {@code needed}, or that the filter tests, are read.
   *
   * @param joinedAs the table's alias in a join; null if it is read alone
   */
  public static ScanTarget of(
      Scope scope,
      Transaction transaction,
      Table table,
      @Nullable String joinedAs,
      Filter filter,
      Predicate<Column> needed) {
    List<Output> outputs = new ArrayList<>(IDENTITY);
    table.columns().stream()
        .filter(column -> needed.test(column) || filter.mentions(column.name()))
        .forEach(column -> outputs.add(Output.of(column)));
    if (Column.named(table.columns(), VirtualColumn.ROW_ID.columnName()).isEmpty()) {
      outputs.add(Output.of(VirtualColumn.ROW_ID));
    }
    ScanPlan plan = transaction.plan(table, filter);
    String scan =
        joinedAs != null && plan.maxRows() >= ScanQuery.LARGE_JOIN_ROWS
            ? ScanQuery.forJoin(scope, transaction.storage(), plan, outputs)
            : ScanQuery.of(scope, transaction.storage(), plan, outputs);
    String alias = Names.quote(requireNonNullElse(joinedAs, table.name()));
    return new ScanTarget(
        "(FROM (%s) WHERE %s) AS %s".formatted(scan, filter.accept(new FilterSql(table)), alias),
        alias,
        plan);
  }

  @Override
  public long run(String query, ToLongBiFunction<ScanPlan, String> change) {
    return change.applyAsLong(plan, query);
  }
}
