package dev.pintail.cli.internal.shell;

import dev.pintail.cli.internal.boot.UserDirectories;
import dev.pintail.cli.internal.output.Console;
import dev.pintail.cli.internal.output.Format;
import dev.pintail.cli.internal.output.Printable;
import dev.pintail.cli.internal.output.Terminals;
import dev.pintail.cli.internal.run.Workspace;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.sql.Session;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.UserInterruptException;
import org.jline.terminal.Terminal;

/** Reads input from a terminal until the user leaves. No failure of a statement ends it. */
public final class Shell {
  private static final int HISTORY_ENTRIES = 2000;

  private Shell() {}

  public static void run(Workspace workspace, Console console, Format format) {
    try (Terminal terminal = Terminals.open()) {
      terminal.handle(Terminal.Signal.INT, signal -> workspace.cancel());
      LineReader reader = lineReader(terminal, workspace, console);
      Interpreter interpreter = new Interpreter(workspace, console, terminal, format);
      console.note(
          "End a statement with a semicolon. .help lists the commands, and Ctrl-D leaves.");
      boolean goOn = true;
      while (goOn) {
        goOn = step(reader, interpreter, workspace, console);
      }
    } catch (IOException e) {
      throw new LakeException(ErrorCode.STORAGE, "Cannot use the terminal: " + e.getMessage(), e);
    }
    workspace.resume();
    if (workspace.call(Session::inTransaction)) {
      workspace.run(Session::rollback);
      console.note("The open transaction was rolled back.");
    }
  }

  /** Returns whether to go on. */
  private static boolean step(
      LineReader reader, Interpreter interpreter, Workspace workspace, Console console) {
    try {
      workspace.resume();
      return interpreter.run(reader.readLine(workspace.call(Shell::prompt)));
    } catch (UserInterruptException inputDiscarded) {
      return true;
    } catch (EndOfFileException left) {
      return false;
    } catch (LakeException e) {
      if (workspace.isEnding()) {
        return false;
      }
      if (e.code() == ErrorCode.CANCELLED) {
        // The terminal has echoed ^C on this line.
        console.note("\nThe statement was cancelled.");
      } else {
        console.error(e);
      }
      return true;
    }
  }

  private static String prompt(Session session) {
    // JLine expands a percent sign.
    return Printable.line(session.currentDatabase()).replace("%", "%%")
        + (session.inTransaction() ? "*> " : "> ");
  }

  private static LineReader lineReader(Terminal terminal, Workspace workspace, Console console) {
    LineReaderBuilder builder =
        LineReaderBuilder.builder()
            .appName("pintail")
            .terminal(terminal)
            .parser(new InputParser())
            .completer(new Completions(workspace))
            .history(new PrivateHistory())
            .variable(LineReader.HISTORY_SIZE, HISTORY_ENTRIES)
            .variable(LineReader.HISTORY_FILE_SIZE, HISTORY_ENTRIES)
            .variable(LineReader.SECONDARY_PROMPT_PATTERN, "%P.> ")
            .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true)
            .option(LineReader.Option.HISTORY_REDUCE_BLANKS, false)
            .option(LineReader.Option.CASE_INSENSITIVE, true)
            .option(LineReader.Option.COMPLETE_MATCHER_TYPO, false)
            .option(LineReader.Option.INSERT_TAB, true);
    try {
      builder.variable(
          LineReader.HISTORY_FILE, PrivateHistory.prepareFile(UserDirectories.state()));
    } catch (IOException | InvalidPathException e) {
      console.note("History will not be saved, as its file cannot be written: " + e.getMessage());
    }
    return builder.build();
  }
}
