package dev.pintail.cli.internal.shell;

import dev.pintail.cli.internal.output.Console;
import dev.pintail.cli.internal.output.Format;
import dev.pintail.cli.internal.output.Printer;
import dev.pintail.cli.internal.output.ScreenPrinter;
import dev.pintail.cli.internal.output.Terminals;
import dev.pintail.cli.internal.run.ScriptRunner;
import dev.pintail.cli.internal.run.ScriptSource;
import dev.pintail.cli.internal.run.Workspace;
import dev.pintail.model.Names;
import dev.pintail.sql.SqlStatement;
import java.util.Locale;
import org.jline.terminal.Size;
import org.jline.terminal.Terminal;

/** Carries out what was typed, and keeps the settings of the dot commands. */
final class Interpreter {
  private static final String TABLES =
      """
      SELECT table_catalog AS database, table_schema AS schema, table_name AS name,
        if(table_type = 'VIEW', 'view', 'table') AS kind
      FROM information_schema.tables WHERE NOT starts_with(table_catalog, '__ducklake_metadata_')
      ORDER BY ALL ASC
      """;

  private static final String COLUMNS =
      """
      SELECT table_schema AS schema, table_name AS "table", column_name AS "column",
        data_type AS type, is_nullable AS "null", column_default AS "default"
      FROM information_schema.columns WHERE table_catalog = current_database()
      ORDER BY table_schema ASC, table_name ASC, ordinal_position ASC
      """;

  private final ScriptRunner runner;
  private final Console console;
  private final Terminal terminal;
  private Format format;
  private boolean timer = true;

  Interpreter(Workspace workspace, Console console, Terminal terminal, Format format) {
    this.runner = new ScriptRunner(workspace, console);
    this.console = console;
    this.terminal = terminal;
    this.format = format;
  }

  /** Returns whether to go on. */
  boolean run(String input) {
    if (!DotCommand.matches(input)) {
      SqlStatement.iterate(input).forEachRemaining(this::runTimed);
      return true;
    }
    String[] words = input.strip().replaceFirst("\\s*;$", "").split("\\s+", 2);
    DotCommand command = DotCommand.named(words[0]);
    String argument = words.length > 1 ? words[1] : "";
    switch (command) {
      case HELP -> console.print(DotCommand.help());
      case TABLES -> printWhole(TABLES);
      case SCHEMA -> printWhole(argument.isEmpty() ? COLUMNS : "DESCRIBE " + argument);
      case TIMER -> timer = parseSwitch(argument);
      case FORMAT -> format = Format.named(argument).orElseThrow(DotCommand.FORMAT::misused);
      case READ -> runner.run(ScriptSource.file(parseFileName(argument)), printer());
      case QUIT -> {
        return false;
      }
    }
    return true;
  }

  private void runTimed(SqlStatement statement) {
    long start = System.nanoTime();
    runner.run(statement, printer());
    if (timer) {
      console.note(
          String.format(Locale.ROOT, "Time: %.3f s", (double) (System.nanoTime() - start) / 1e9));
    }
  }

  private void printWhole(String query) {
    runner.run(SqlStatement.of(query), format.printer(console));
  }

  private Printer printer() {
    if (format != Format.TABLE || !Terminals.showsResults()) {
      return format.printer(console);
    }
    Size size = terminal.getSize();
    // A terminal that does not know its size reports zero.
    return size.getColumns() > 0
        ? new ScreenPrinter(size.getColumns(), size.getRows())
        : new ScreenPrinter(80, 24);
  }

  private static boolean parseSwitch(String argument) {
    return switch (Names.fold(argument)) {
      case "on" -> true;
      case "off" -> false;
      default -> throw DotCommand.TIMER.misused();
    };
  }

  private static String parseFileName(String argument) {
    if (argument.isEmpty()) {
      throw DotCommand.READ.misused();
    }
    return argument.replaceFirst("^(['\"])(.*)\\1$", "$2");
  }
}
