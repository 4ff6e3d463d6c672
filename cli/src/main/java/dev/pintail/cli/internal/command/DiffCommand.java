package dev.pintail.cli.internal.command;

import dev.pintail.Lake;
import dev.pintail.cli.internal.output.Printable;
import dev.pintail.model.value.DuckSql;
import dev.pintail.scan.History;
import dev.pintail.scan.LogEntry;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "diff",
    description = {
      "Shows the rows by which a table differs between two snapshots.",
      "Changes to its definition are listed on standard error."
    },
    footer = {
      "  pintail diff sqlite:lake.db orders 41 42",
      "  pintail diff sqlite:lake.db orders '2026-06-01 09:00' --format csv"
    })
final class DiffCommand extends TableCommand {

  @Parameters(index = "2", paramLabel = "FROM", description = Moment.DESCRIPTION)
  private String from = "";

  @Parameters(
      index = "3",
      arity = "0..1",
      paramLabel = "TO",
      description = "The same. The default is the newest snapshot.")
  private @Nullable String to;

  @Override
  void run(Context context, Lake lake) {
    History history = lake.history();
    long start = resolve(context, history, from);
    long end = to == null ? history.newest() : resolve(context, history, to);
    LakeCall call = call("diff").with(Moment.of(from));
    context.print("FROM " + call.with(to == null ? end : Moment.of(to)).sql());
    long first = Math.min(start, end) + 1;
    List<LogEntry> entries =
        history.log().entries(first, Math.max(start, end), table, Long.MAX_VALUE);
    for (int i = entries.size() - 1; i >= 0; i--) {
      long snapshot = entries.get(i).info().snapshot().id();
      for (LogEntry.Change change : entries.get(i).changes()) {
        if (change.action().isDefinition()) {
          context.note("Snapshot %s %s".formatted(snapshot, Printable.line(change.summary())));
        }
      }
    }
  }

  /** A time is read by the engine, in the session's zone. */
  private static long resolve(Context context, History history, String moment) {
    if (Moment.of(moment) instanceof Long id) {
      return id;
    }
    String query =
        "SELECT epoch_us(CAST(%s AS TIMESTAMPTZ)) AS micros".formatted(DuckSql.literal(moment));
    long micros = context.rows(query).get(0).number("micros");
    return history.atOrAtCreation(Instant.EPOCH.plus(micros, ChronoUnit.MICROS)).snapshot().id();
  }
}
