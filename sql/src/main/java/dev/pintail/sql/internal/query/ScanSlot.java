package dev.pintail.sql.internal.query;

import dev.pintail.engine.query.Output;
import dev.pintail.engine.query.ScanSource;
import dev.pintail.engine.query.Scope;
import dev.pintail.model.LakeException;
import dev.pintail.model.Names;
import dev.pintail.scan.ScanPlan;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Stream;

/**
 * The place in a query where a lake table is read. It is planned last, once the query's filters are
 * known.
 */
final class ScanSlot {
  /** With each virtual column that the query has been found to name. */
  ScanSource whole;

  /** What the query needs of that. */
  ScanSource needed;

  ScanSlot(ScanSource source) {
    this.whole = source;
    this.needed = source;
  }

  void include(List<Output> more) {
    whole =
        whole.giving(Stream.concat(whole.outputs().stream(), more.stream()).distinct().toList());
    needed = whole;
  }

  /**
   * Has one thread read a small scan, so that its groups come in the same order each time. More
   * threads would gain nothing, and would race.
   */
  String sqlInOrderIfSmall(Scope scope) {
    ScanPlan plan = needed.plan();
    int sources = plan.files().size() + (plan.inlinedRows().isEmpty() ? 0 : 1);
    return needed.sql(scope)
        + (sources > 1 && sources <= 64 && plan.maxRows() <= 50_000
            ? " LIMIT " + Integer.MAX_VALUE
            : "");
  }

  /** A query without rows, from which DESCRIBE can tell NOT NULL and the defaults. */
  String emptyTable(Scope scope) {
    if (whole.table().columns().stream()
        .allMatch(column -> column.nullable() && column.defaultValue() == null)) {
      return whole.sqlWithoutRows();
    }
    StringJoiner columns = new StringJoiner(", ");
    for (Output output : whole.outputs()) {
      String constraints =
          output.column() == null ? "" : DefinitionText.constraints(output.column());
      columns.add(Names.quote(output.name()) + " " + output.type().sql() + constraints);
    }
    try {
      return "FROM " + scope.table(columns.toString());
    } catch (LakeException defaultCallsAMacro) {
      return whole.sqlWithoutRows();
    }
  }
}
