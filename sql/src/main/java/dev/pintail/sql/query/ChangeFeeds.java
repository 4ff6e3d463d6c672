package dev.pintail.sql.query;

import static java.util.stream.Collectors.joining;

import dev.pintail.engine.duckdb.Output;
import dev.pintail.engine.duckdb.Scope;
import dev.pintail.engine.duckdb.VirtualColumn;
import dev.pintail.model.Names;
import dev.pintail.model.Table;
import dev.pintail.model.TableName;
import dev.pintail.scan.History;
import dev.pintail.scan.RowSelection;
import dev.pintail.sql.function.Argument;
import dev.pintail.sql.function.FunctionCall;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The functions that read a table's changes between two snapshots. */
final class ChangeFeeds {

  private static final String SNAPSHOT = Scope.PREFIX + "snapshot";
  private static final String ROW_ID = Scope.PREFIX + "row_id";
  private static final String INSERTED = Scope.PREFIX + "inserted";

  private final Rewrite rewrite;
  private final String function;
  private final History.Version last;
  private final Table table;
  private final History.ChangeFeed feed;

  ChangeFeeds(Rewrite rewrite, FunctionCall call) {
    this.rewrite = rewrite;
    this.function = call.name();
    int given = call.schema() == null ? 4 : 3;
    call.check(given, given);
    List<Argument> arguments = call.arguments().positional();
    String schema = call.schema() != null ? call.schema() : arguments.get(0).text("The schema");
    Argument start = arguments.get(given - 2);
    Argument end = arguments.get(given - 1);
    History history = rewrite.state.transactions.of(call.lake()).history();
    this.last =
        end.type().kind().isInteger()
            ? history.at(end.number("The end"))
            : history.at(end.time("The end"));
    this.table = last.table(new TableName(schema, arguments.get(given - 3).text("The table")));
    this.feed =
        last.changesSince(
            start.type().kind().isInteger()
                ? start.number("The start")
                : history.firstSince(start.time("The start")),
            table);
  }

  /** The scan, for a function that reads only insertions or only deletions. */
  Optional<ScanSlot> singleSide() {
    return switch (function) {
      case "table_insertions" ->
          Optional.of(
              slot(RowSelection.Kind.INSERTED, table.columns().stream().map(Output::of).toList()));
      case "table_deletions" ->
          Optional.of(
              slot(RowSelection.Kind.DELETED, table.columns().stream().map(Output::of).toList()));
      default -> Optional.empty();
    };
  }

  String bothSides() {
    List<Output> outputs =
        new ArrayList<>(
            List.of(
                Output.of(VirtualColumn.SNAPSHOT_ID).as(SNAPSHOT),
                Output.of(VirtualColumn.ROW_ID).as(ROW_ID)));
    table.columns().forEach(column -> outputs.add(Output.of(column).as(Output.nameFor(column))));
    String columns =
        table.columns().stream()
            .map(column -> "c." + Output.nameFor(column) + " AS " + Names.quote(column.name()))
            .collect(joining(", "));
    return """
    SELECT {snapshot} AS snapshot_id, {row_id} AS rowid,
      CASE WHEN bool_and({inserted}) OVER same_row THEN 'insert' WHEN NOT bool_or({inserted}) OVER same_row THEN 'delete'
        WHEN {inserted} THEN 'update_postimage' ELSE 'update_preimage' END AS change_type, %s
    FROM (SELECT *, true AS {inserted} FROM %s UNION ALL SELECT *, false FROM %s) c
    WINDOW same_row AS (PARTITION BY {snapshot}, {row_id})
    ORDER BY {snapshot} ASC, {row_id} ASC, {inserted} ASC
    """
        .replace("{snapshot}", SNAPSHOT)
        .replace("{row_id}", ROW_ID)
        .replace("{inserted}", INSERTED)
        .formatted(
            columns,
            rewrite.placeholderFor(slot(RowSelection.Kind.INSERTED, outputs)),
            rewrite.placeholderFor(slot(RowSelection.Kind.DELETED, outputs)));
  }

  private ScanSlot slot(RowSelection.Kind side, List<Output> outputs) {
    return new ScanSlot(last, table, outputs, filter -> feed.plan(side, filter));
  }
}
