package dev.pintail.sql.internal.query;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.pintail.engine.internal.read.ScanQuery;
import dev.pintail.engine.query.Output;
import dev.pintail.engine.query.Scope;
import dev.pintail.model.Filter;
import dev.pintail.model.LakeException;
import dev.pintail.model.Names;
import dev.pintail.model.Table;
import dev.pintail.model.file.DataFile;
import dev.pintail.model.file.TableLayout;
import dev.pintail.model.value.DuckSql;
import dev.pintail.scan.LakeReader;
import dev.pintail.scan.ScanPlan;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.stream.IntStream;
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

  ScanSlot copy() {
    return new ScanSlot(reader, table, outputs, planner);
  }

  /** Whether a filter could save more than finding it costs. */
  boolean gainsFromFilter() {
    TableLayout layout = reader.layout(table);
    return layout.files().size() > 1
        || layout.inlinedTables().stream().mapToLong(inlined -> inlined.rows().size()).sum() > 500;
  }

  /** Whether reading a column that is not needed would mean fetching it. */
  boolean isRemote() {
    List<DataFile> files = reader.layout(table).files();
    return !files.isEmpty()
        && (reader.storage().isRemote(table.directory())
            || reader.storage().isRemote(files.get(files.size() - 1).path()));
  }

  ScanPlan planFor(FilterProbe.Needs needs) {
    plan = planner.apply(needs.filter());
    return plan;
  }

  /** The query for the scan, once it has been planned. */
  String sql(Scope scope, FilterProbe.Needs needs, boolean inLargeJoin, boolean groupedAlone) {
    List<Output> used =
        IntStream.range(0, outputs.size())
            .filter(needs.usesOutput())
            .mapToObj(outputs::get)
            .toList();
    String scan =
        inLargeJoin
            ? ScanQuery.forJoin(scope, reader.storage(), plan(), used)
            : ScanQuery.of(scope, reader.storage(), plan(), used);
    if (groupedAlone) {
      scan = ScanQuery.inOrderIfSmall(scan, plan());
    }
    // The query must still bind to the columns that it does not read.
    return used.size() == outputs.size()
        ? scan
        : outputs.stream()
            .map(
                output ->
                    (used.contains(output)
                            ? "s." + Names.quote(output.name())
                            : DuckSql.cast("NULL", output.type()))
                        + " AS "
                        + Names.quote(output.name()))
            .collect(joining(", ", "SELECT ", " FROM (" + scan + ") s"));
  }

  /** A query without rows, from which DESCRIBE can tell NOT NULL and the defaults. */
  String emptyTable(Scope scope) {
    if (table.columns().stream()
        .allMatch(column -> column.nullable() && column.defaultValue() == null)) {
      return ScanQuery.empty(outputs);
    }
    String columns =
        outputs.stream()
            .map(
                output ->
                    Names.quote(output.name())
                        + " "
                        + output.type().sql()
                        + (output.column() == null
                            ? ""
                            : DefinitionText.constraints(output.column())))
            .collect(joining(", "));
    try {
      return "FROM " + scope.table(columns);
    } catch (LakeException defaultCallsAMacro) {
      return ScanQuery.empty(outputs);
    }
  }

  OptionalLong rowCount(Scope scope) {
    return ScanQuery.rowCount(scope, reader.storage(), planner.apply(Filter.all()));
  }

  ScanPlan plan() {
    return requireNonNull(plan);
  }
}
