package dev.pintail.sql.internal.query;

import dev.pintail.engine.query.Changes;
import dev.pintail.engine.query.DuckConnection;
import dev.pintail.engine.query.ScanSource;
import dev.pintail.model.TableName;
import dev.pintail.procedure.Argument;
import dev.pintail.scan.FeedCursor;
import dev.pintail.scan.History;
import dev.pintail.scan.RowSelection;
import dev.pintail.scan.Timeline;
import dev.pintail.sql.internal.function.FunctionCall;
import java.util.List;
import java.util.Optional;

/** Turns the arguments of the functions that read a table's changes into what the engine takes. */
final class ChangeFeeds {
  private ChangeFeeds() {}

  /** For a function that reads only insertions or only deletions. */
  static Optional<ScanSource> singleSide(FunctionCall call, History history) {
    return switch (call.name()) {
      case "table_insertions" ->
          Optional.of(ScanSource.of(between(call, history), RowSelection.Kind.INSERTED));
      case "table_deletions" ->
          Optional.of(ScanSource.of(between(call, history), RowSelection.Kind.DELETED));
      default -> Optional.empty();
    };
  }

  static Changes bothSides(DuckConnection engine, FunctionCall call, History history) {
    return switch (call.name()) {
      case "diff" -> diff(engine, call, history);
      case "changes" -> Changes.feed(afterCursor(call, history));
      default -> Changes.feed(between(call, history));
    };
  }

  private static Changes diff(DuckConnection engine, FunctionCall call, History history) {
    call.check(2, 3, "schema");
    List<Argument> arguments = call.arguments().positional();
    History.Version newest = history.at(history.newest());
    return Changes.diff(
        engine,
        call.tableName(),
        arguments.get(1).version(history, "The start"),
        arguments.size() == 2 ? newest : arguments.get(2).version(history, "The end"),
        newest,
        !arguments.stream().skip(1).allMatch(ChangeFeeds::isId));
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
      return FeedCursor.Span.of(start.number("The start"), history.at(end.number("The end")), name);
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
        ? FeedCursor.Span.of(version.snapshot().id() + 1, version, name)
        : FeedCursor.Span.of(since, history.at(last), name);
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
}
