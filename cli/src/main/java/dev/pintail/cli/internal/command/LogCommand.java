package dev.pintail.cli.internal.command;

import dev.pintail.Lake;
import dev.pintail.cli.internal.output.Printable;
import dev.pintail.model.TableName;
import java.io.IOException;
import java.io.Writer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code pintail log}. */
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
  int run(Context context, Lake lake) {
    LakeCall call = new LakeCall("log");
    Optional.ofNullable(table).ifPresent(call::withTable);
    call.named("max_count", count)
        .named("after", after == null ? null : Moment.of(after))
        .named("until", until == null ? null : Moment.of(until));
    switch (context.format()) {
      case JSON -> context.print("FROM " + call.sql());
      case CSV -> context.print(byChange(call));
      default -> {
        List<Map<String, String>> changes = Queries.rows(context, byChange(call));
        context.console().print(out -> write(changes, out));
      }
    }
    return ExitCode.OK;
  }

  private static void write(List<Map<String, String>> changes, Writer out) throws IOException {
    long shown = -1;
    for (Map<String, String> change : changes) {
      long snapshot = Queries.number(change, "snapshot_id");
      if (snapshot != shown) {
        out.append(shown < 0 ? "" : "\n").append(heading(change));
        shown = snapshot;
      }
      if (change.containsKey("action")) {
        out.append("  ").append(Printable.line(Queries.text(change, "summary"))).append('\n');
      }
    }
  }

  private static String heading(Map<String, String> snapshot) {
    StringBuilder text =
        new StringBuilder("snapshot " + Queries.text(snapshot, "snapshot_id") + "\n");
    if (snapshot.containsKey("author")) {
      text.append("Author: ").append(Printable.line(Queries.text(snapshot, "author"))).append('\n');
    }
    text.append("Date:   ")
        .append(Queries.text(snapshot, "snapshot_time").replaceFirst("\\.\\d+", ""))
        .append("\n\n");
    String message = Queries.text(snapshot, "commit_message");
    message.lines().forEach(line -> text.append(INDENT).append(Printable.line(line)).append('\n'));
    return text.append(message.isEmpty() ? "" : "\n").toString();
  }
}
