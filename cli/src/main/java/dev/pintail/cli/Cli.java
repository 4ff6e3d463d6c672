package dev.pintail.cli;

import dev.pintail.cli.output.Console;
import dev.pintail.cli.output.OutputFailure;
import java.io.PrintWriter;
import java.io.StringWriter;
import picocli.CommandLine;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.ParameterException;

/** Runs a command line, and turns its outcome into a message and an exit status. */
public final class Cli {
  /** What a shell reports for a program that SIGPIPE ended. */
  private static final int CLOSED_PIPE = 141;

  private Cli() {}

  public static void main(String[] args) {
    Preloading preloading = new Preloading();
    // Each of these converters loads its classes, and no option needs one.
    System.setProperty("picocli.converters.excludes", "java\\.(sql|time)\\..*");
    int status = run(args, Console.system(), preloading);
    preloading.await();
    System.exit(status);
  }

  private static int run(String[] args, Console console, Preloading preloading) {
    try {
      CommandLine commandLine =
          new CommandLine(new PintailCommand(console, preloading))
              .setExpandAtFiles(false)
              .setCaseInsensitiveEnumValuesAllowed(true);
      return execute(commandLine, Arguments.asUtf8(args), console);
    } catch (ParameterException e) {
      console.error(UsageErrors.describe(e));
      return ExitCode.USAGE;
    } catch (OutputFailure e) {
      if (e.isClosedPipe()) {
        return CLOSED_PIPE;
      }
      console.error(e);
      return ExitCode.SOFTWARE;
    } catch (RuntimeException | VirtualMachineError | LinkageError e) {
      console.error(e);
      return ExitCode.SOFTWARE;
    }
  }

  private static int execute(CommandLine commandLine, String[] args, Console console) {
    StringWriter help = new StringWriter();
    commandLine.setOut(new PrintWriter(help));
    try {
      int status = new CommandLine.RunLast().execute(commandLine.parseArgs(args));
      console.print(help.toString());
      return status;
    } catch (CommandLine.ExecutionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }
}
