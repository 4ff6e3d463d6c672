package dev.pintail.cli.internal.command;

import dev.pintail.Lake;
import dev.pintail.cli.internal.output.FeedPrinter;
import dev.pintail.cli.internal.output.Printer;
import dev.pintail.cli.internal.output.Terminals;
import dev.pintail.cli.internal.run.ScriptRunner;
import dev.pintail.model.CatalogKind;
import dev.pintail.model.ErrorCode;
import dev.pintail.scan.FeedCursor;
import dev.pintail.scan.History;
import dev.pintail.sql.SqlStatement;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "changes",
    description = {
      "Prints a table's inserts, updates and deletes, from a cursor that it can resume.",
      "With --exec it runs the program that takes them, and the cursor moves only when that has"
          + " succeeded. A gap from expiry is an error."
    },
    footer = {
      "  pintail changes sqlite:lake.db orders --after 41",
      "  pintail changes sqlite:lake.db orders --follow --format json",
      "  pintail changes sqlite:lake.db orders --cursor o.json --exec 'cat >> o.log'"
    })
final class ChangesCommand extends TableCommand {
  private static final String LATEST = "latest";

  @Option(
      names = {"-f", "--follow"},
      description = "Wait for more changes. JSON then has one object on each line.")
  private boolean follow;

  @Option(
      names = "--cursor",
      paramLabel = "FILE",
      description = "Go on from where this file says, and keep it up to date.")
  private @Nullable Path cursorPath;

  @Option(
      names = "--exec",
      paramLabel = "COMMAND",
      description = "Run this shell command for each batch, with the rows as its standard input.")
  private @Nullable String exec;

  @Option(
      names = "--after",
      paramLabel = "SNAPSHOT",
      description =
          "Where to start without a cursor: after this id, or 'latest'. The default is the table's"
              + " oldest rows that are kept, as inserts.")
  private @Nullable String after;

  @Option(
      names = "--interval",
      paramLabel = "SECONDS",
      description = "How often --follow looks. The default is 1.")
  private double interval = 1;

  @Override
  void check() {
    if (after != null && !after.equals(LATEST) && !after.matches("\\d{1,18}")) {
      throw misuse("--after takes a snapshot's id, or 'latest'");
    }
    if (exec != null && exec.isBlank()) {
      throw misuse("--exec needs a command");
    }
    if (!(interval > 0)) {
      throw misuse("--interval must be above zero");
    }
  }

  @Override
  void run(Context context, Lake lake) {
    if (follow && lake.catalogKind() == CatalogKind.DUCKDB) {
      throw ErrorCode.UNSUPPORTED.error(
          "--follow is not supported on a DuckDB-file catalog, which no other process could write"
              + " meanwhile. Run the command with --cursor now and then, or copy the lake to SQLite"
              + " or PostgreSQL.");
    }
    if (follow || exec != null) {
      context.workspace().hideProgress();
    }
    if (cursorPath == null) {
      feed(context, lake, Optional.empty());
    } else {
      CursorFile file = new CursorFile(cursorPath);
      file.whileLocked(() -> feed(context, lake, Optional.of(file)));
    }
  }

  private void feed(Context context, Lake lake, Optional<CursorFile> file) {
    FeedCursor cursor = file.flatMap(CursorFile::read).orElseGet(() -> firstCursor(lake.history()));
    Printer printer =
        follow
            ? new FeedPrinter(context.format(), context.console(), Terminals::showsResults)
            : context.format().printer(context.console());
    boolean saved = false;
    while (true) {
      History history = lake.history();
      FeedCursor.Span span = cursor.next(history, table);
      if (!saved && file.isPresent()) {
        // A cursor that cannot be kept must show before any row has been handed over.
        file.get().write(cursor);
        saved = true;
      }
      if (!follow || span.mayHaveChanges()) {
        hand(context, cursor, span.end().snapshot(), printer);
      }
      cursor = span.end();
      file.ifPresent(kept -> kept.write(span.end()));
      // Short of the newest snapshot, the table has lost its name, and the next round says how.
      if (cursor.snapshot() == history.newest()) {
        if (!follow) {
          return;
        }
        awaitCommit(context, lake, cursor.snapshot());
      }
    }
  }

  private void hand(Context context, FeedCursor from, long last, Printer printer) {
    Long seen = from.hasReadNothing() ? null : from.snapshot();
    String query = "FROM " + call("changes").named("after", seen).named("until", last).sql();
    if (exec == null) {
      new ScriptRunner(context.workspace(), context.console()).run(SqlStatement.of(query), printer);
    } else {
      new FeedConsumer(context, exec, follow).deliver(query, last);
    }
  }

  private FeedCursor firstCursor(History history) {
    return after == null
        ? FeedCursor.start(history, table)
        : FeedCursor.after(
            history, table, after.equals(LATEST) ? history.newest() : Long.parseLong(after));
  }

  private void awaitCommit(Context context, Lake lake, long seen) {
    do {
      LockSupport.parkNanos((long) (interval * 1e9));
    } while (context.workspace().call(session -> lake.history().newest()) == seen);
  }
}
