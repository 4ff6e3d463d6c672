package dev.pintail.sql.query;

import static java.util.Objects.requireNonNull;

import dev.pintail.engine.duckdb.Output;
import dev.pintail.engine.duckdb.ScanQuery;
import dev.pintail.engine.duckdb.Scope;
import dev.pintail.model.Filter;
import dev.pintail.model.Table;
import dev.pintail.model.TableLayout;
import dev.pintail.scan.LakeReader;
import dev.pintail.scan.ScanPlan;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The place in a query where a lake table is read. It is planned last, once the query's filters are
 * known.
 */
final class ScanSlot {
  final Table table;
  final List<Output> outputs;
  private final LakeReader reader;
  private final Function<Filter, ScanPlan> planner;
  private @Nullable ScanPlan plan;

  ScanSlot(
      LakeReader reader, Table table, List<Output> outputs, Function<Filter, ScanPlan> planner) {
    this.reader = reader;
    this.table = table;
    this.outputs = new ArrayList<>(outputs);
    this.planner = planner;
  }

  static ScanSlot of(LakeReader reader, Table table, List<Output> extra) {
    return new ScanSlot(
        reader,
        table,
        Stream.concat(table.columns().stream().map(Output::of), extra.stream()).toList(),
        filter -> reader.plan(table, filter));
  }

  /** Whether a filter could save more than finding it costs. */
  boolean gainsFromFilter() {
    TableLayout layout = reader.layout(table);
    return layout.files().size() > 1
        || layout.inlinedTables().stream().mapToLong(inlined -> inlined.rows().size()).sum() > 500;
  }

  String sql(Scope scope, Filter filter, boolean joined) {
    plan = planner.apply(filter);
    return joined
        ? ScanQuery.withSizeHint(scope, reader.storage(), plan, outputs)
        : ScanQuery.of(scope, reader.storage(), plan, outputs);
  }

  ScanPlan plan() {
    return requireNonNull(plan);
  }
}
