package dev.pintail.cli.internal.command;

import dev.pintail.Lake;
import dev.pintail.cli.internal.output.Printable;
import dev.pintail.model.TableName;
import java.io.IOException;
import java.io.Writer;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "log",
    description = "Shows the snapshots, newest first: who changed what, and how many rows.",
    footer = {
      "  pintail log sqlite:lake.db -n 10",
      "  pintail log sqlite:lake.db orders --after 2026-06-01 --format json"
    })
final class LogCommand extends LakeCommand {
  private static final String INDENT = "    ";

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "TABLE",
      description = "Show only what was done to this table. " + TableArgument.DESCRIPTION)
  private @Nullable TableName table;

  @Option(
      names = {"-n", "--max-count"},
      paramLabel = "N",
      description = "Show no more than N snapshots.")
  private @Nullable Long count;

  @Option(
      names = {"--after", "--since"},
      paramLabel = "SNAPSHOT",
      description = "Show only later ones. " + Moment.DESCRIPTION)
  private @Nullable String after;

  @Option(names = "--until", paramLabel = "SNAPSHOT", description = "Show no later ones.")
  private @Nullable String until;

  /** A query with a row for each change of each snapshot that a call of {@code log} gives. */
  private static String byChange(LakeCall log) {
    return """
    SELECT * EXCLUDE (change, place) REPLACE (CAST(snapshot_time AS VARCHAR) AS snapshot_time),
           change.* FROM (
      SELECT * EXCLUDE (changes), unnest(list_resize(changes, greatest(len(changes), 1))) AS change,
             unnest(range(greatest(len(changes), 1))) AS place FROM %s)
    ORDER BY snapshot_id DESC, place ASC
    """
        .formatted(log.sql());
  }

  @Override
  void run(Context context, Lake lake) {
    LakeCall call = new LakeCall("log").withTable(table);
    call.named("max_count", count)
        .named("after", after == null ? null : Moment.of(after))
        .named("until", until == null ? null : Moment.of(until));
    switch (context.format()) {
      case JSON -> context.print("FROM " + call.sql());
      case CSV -> context.print(byChange(call));
      default -> {
        List<Row> changes = context.rows(byChange(call));
        context.console().print(out -> write(changes, out));
      }
    }
  }

  private static void write(List<Row> changes, Writer out) throws IOException {
    long shown = -1;
    for (Row change : changes) {
      long snapshot = change.number("snapshot_id");
      if (snapshot != shown) {
        out.append(shown < 0 ? "" : "\n").append(heading(change));
        shown = snapshot;
      }
      if (change.has("action")) {
        out.append("  ").append(Printable.line(change.text("summary"))).append('\n');
      }
    }
  }

  private static String heading(Row snapshot) {
    StringBuilder text = new StringBuilder("snapshot " + snapshot.text("snapshot_id") + "\n");
    if (snapshot.has("author")) {
      text.append("Author: ").append(Printable.line(snapshot.text("author"))).append('\n');
    }
    text.append("Date:   ")
        .append(snapshot.text("snapshot_time").replaceFirst("\\.\\d+", ""))
        .append("\n\n");
    String message = snapshot.text("commit_message");
    message.lines().forEach(line -> text.append(INDENT).append(Printable.line(line)).append('\n'));
    return text.append(message.isEmpty() ? "" : "\n").toString();
  }
}
