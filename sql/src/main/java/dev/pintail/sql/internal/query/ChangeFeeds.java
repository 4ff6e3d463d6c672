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
record ChangeFeeds(FunctionCall call, History history) {
  /** For a function that reads only insertions or only deletions. */
  Optional<ScanSource> singleSide() {
    return switch (call.name()) {
      case "table_insertions" -> Optional.of(ScanSource.of(between(), RowSelection.Kind.INSERTED));
      case "table_deletions" -> Optional.of(ScanSource.of(between(), RowSelection.Kind.DELETED));
      default -> Optional.empty();
    };
  }

  Changes bothSides(DuckConnection engine) {
    return switch (call.name()) {
      case "diff" -> diff(engine);
      case "changes" -> Changes.feed(afterCursor());
      default -> Changes.feed(between());
    };
  }

  private Changes diff(DuckConnection engine) {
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

  private FeedCursor.Span between() {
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

  private FeedCursor.Span afterCursor() {
    call.check(1, 1, "schema", "after", "until");
    History until = call.arguments().number("until").map(history::upTo).orElse(history);
    TableName name = call.tableName();
    FeedCursor.Span span =
        call.arguments()
            .number("after")
            .map(snapshot -> FeedCursor.after(until, name, snapshot))
            .orElseGet(() -> FeedCursor.start(until, name))
            .next(until, name);
    // The caller takes the result to reach the newest snapshot. If it does not, this says why.
    return span.end().snapshot() == until.newest() ? span : span.end().next(until, name);
  }
}
