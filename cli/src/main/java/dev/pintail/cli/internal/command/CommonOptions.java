package dev.pintail.cli.internal.command;

import dev.pintail.cli.internal.output.Console;
import dev.pintail.cli.internal.run.ScriptRunner;
import dev.pintail.cli.internal.run.ScriptSource;
import dev.pintail.cli.internal.run.Workspace;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of every command. */
public final class CommonOptions {
  /** Puts an option after a command's own in its help. */
  static final int LAST = 100;

  @Option(
      names = "--init",
      paramLabel = "FILE",
      order = LAST,
      description =
          "Run this script first, for CREATE SECRET and SET. The default is $$PINTAIL_INIT.")
  private @Nullable String init = System.getenv("PINTAIL_INIT");

  @Option(
      names = "--exact",
      order = LAST,
      description = "In CSV, put no apostrophe before text that a spreadsheet would run.")
  private boolean exact;

  @Option(names = "--debug", order = LAST, description = "Show the stack trace of an error.")
  private boolean debug;

  public void apply(Console console) {
    console.showStackTraces(debug);
    console.printExactCsv(exact);
  }

  /** Runs the first script. It prints no results, which would spoil those of the command. */
  public void initialize(Workspace workspace, Console console) {
    if (init != null && !init.isEmpty()) {
      new ScriptRunner(workspace, console)
          .runToEnd(List.of(ScriptSource.file(init)), (rows, out) -> {});
    }
  }
}
