package dev.pintail.sql.internal.query;

import static java.util.stream.Collectors.joining;

import dev.pintail.engine.query.Output;
import dev.pintail.engine.query.Scope;
import dev.pintail.engine.query.VirtualColumn;
import dev.pintail.model.Names;
import dev.pintail.model.Table;
import dev.pintail.model.TableName;
import dev.pintail.scan.FeedCursor;
import dev.pintail.scan.History;
import dev.pintail.scan.RowSelection;
import dev.pintail.scan.Timeline;
import dev.pintail.sql.internal.function.Argument;
import dev.pintail.sql.internal.function.FunctionCall;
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
  private final FeedCursor.Span span;
  private final Table table;

  ChangeFeeds(Rewrite rewrite, FunctionCall call) {
    History history = rewrite.state.transactions.of(call.lake()).history();
    this.rewrite = rewrite;
    this.function = call.name();
    this.span = function.equals("changes") ? afterCursor(call, history) : between(call, history);
    this.table = span.table();
  }

  private static FeedCursor.Span between(FunctionCall call, History history) {
    int given = call.schema() == null ? 4 : 3;
    call.check(given, given);
    List<Argument> arguments = call.arguments().positional();
    String schema = call.schema() != null ? call.schema() : arguments.get(0).text("The schema");
    Argument start = arguments.get(given - 2);
    Argument end = arguments.get(given - 1);
    TableName name = new TableName(schema, arguments.get(given - 3).text("The table"));
    if (isId(start) && isId(end)) {
      return between(start.number("The start"), history.at(end.number("The end")), name);
    }
    Timeline timeline = history.timeline();
    long first =
        isId(start) ? start.number("The start") : timeline.firstSince(start.time("The start"));
    long last =
        isId(end)
            ? end.version(history, "The end").snapshot().id()
            : timeline.lastUntil(end.time("The end"));
    boolean backwards =
        !isId(start) && !isId(end) && start.time("The start").isAfter(end.time("The end"));
    boolean named = history.has(last) && history.at(last).definitions().findTable(name).isPresent();
    History.Version version = history.at(named ? last : history.newest());
    long since = Math.max(first, history.firstPossibleChange(version.table(name)));
    return backwards || since > last
        ? between(version.snapshot().id() + 1, version, name)
        : between(since, history.at(last), name);
  }

  private static FeedCursor.Span between(long first, History.Version last, TableName name) {
    Table table = last.table(name);
    return new FeedCursor.Span(last, table, last.changesSince(first, table), null);
  }

  private static boolean isId(Argument bound) {
    return bound.type().kind().isInteger();
  }

  private static FeedCursor.Span afterCursor(FunctionCall call, History whole) {
    call.check(1, 1, "schema", "after", "until");
    History history = call.arguments().number("until").map(whole::upTo).orElse(whole);
    TableName name = call.tableName();
    FeedCursor.Span span =
        call.arguments()
            .number("after")
            .map(snapshot -> FeedCursor.after(history, name, snapshot))
            .orElseGet(() -> FeedCursor.start(history, name))
            .next(history, name);
    // The caller takes the result to reach the newest snapshot. If it does not, this says why.
    return span.end().snapshot() == history.newest() ? span : span.end().next(history, name);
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
    FROM (SELECT *, true AS {inserted} FROM %s UNION ALL SELECT *, false FROM %s%s) c
    WINDOW same_row AS (PARTITION BY {snapshot}, {row_id})
    ORDER BY {snapshot} ASC, {row_id} ASC, {inserted} ASC
    """
        .replace("{snapshot}", SNAPSHOT)
        .replace("{row_id}", ROW_ID)
        .replace("{inserted}", INSERTED)
        .formatted(
            columns,
            rewrite.placeholderFor(slot(RowSelection.Kind.INSERTED, outputs)),
            rewrite.placeholderFor(slot(RowSelection.Kind.DELETED, outputs)),
            openingRows(outputs));
  }

  /**
   * The rows that a new reader starts with count as inserted by the oldest snapshot that it gets.
   */
  private String openingRows(List<Output> outputs) {
    History.Version opening = span.opening();
    return opening == null
        ? ""
        : " UNION ALL SELECT CAST(%s AS BIGINT), *, true FROM %s"
            .formatted(
                opening.snapshot().id(),
                rewrite.placeholderFor(
                    new ScanSlot(
                        opening,
                        table,
                        outputs.subList(1, outputs.size()),
                        filter -> opening.plan(table, filter))));
  }

  private ScanSlot slot(RowSelection.Kind side, List<Output> outputs) {
    return new ScanSlot(span.last(), table, outputs, filter -> span.feed().plan(side, filter));
  }
}
