package dev.pintail.cli.internal;

import dev.pintail.cli.internal.command.Subcommand;
import dev.pintail.cli.internal.command.Subcommands;
import dev.pintail.cli.internal.output.Console;
import dev.pintail.cli.internal.output.OutputFailure;
import dev.pintail.cli.internal.run.Workspace;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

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
      return execute(
          Arguments.asUtf8(args), console, () -> Workspace.open(preloading.database(), console));
    } catch (ParameterException e) {
      console.error(describe(e));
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

  private static int execute(String[] args, Console console, Supplier<Workspace> workspaces) {
    Optional<Subcommand> subcommand =
        args.length == 0 ? Optional.empty() : Subcommands.find(args[0]);
    if (subcommand.isPresent()) {
      CommandLine commandLine = literal(subcommand.get().commandLine());
      commandLine.setCommandName("pintail " + args[0]);
      commandLine.parseArgs(Arrays.copyOfRange(args, 1, args.length));
      return printHelp(commandLine, console)
          ? ExitCode.OK
          : subcommand.get().execute(console, workspaces);
    }
    PintailCommand command = new PintailCommand(console, workspaces);
    CommandLine commandLine =
        literal(new CommandLine(command)).setCaseInsensitiveEnumValuesAllowed(true);
    commandLine.parseArgs(args);
    if (commandLine.isUsageHelpRequested()) {
      Subcommands.all().forEach(each -> commandLine.addSubcommand(each.commandLine()));
    }
    if (!printHelp(commandLine, console)) {
      command.run();
    }
    return ExitCode.OK;
  }

  /** A stray argument is never repeated, since it may be a password. */
  private static String describe(ParameterException e) {
    String problem = e.getMessage() + ".";
    if (e instanceof UnmatchedArgumentException stray) {
      String first = stray.getUnmatched().stream().findFirst().orElse("");
      Matcher option = Pattern.compile("--[a-z-]+|-[A-Za-z]").matcher(first);
      problem =
          option.lookingAt()
              ? "Unknown option '%s'.".formatted(option.group())
              : "Too many arguments. Put quotes around one that has spaces, give SQL with -c or -f,"
                  + " and put a command's name first.";
    }
    return "%s See '%s --help'."
        .formatted(problem, e.getCommandLine().getCommandSpec().qualifiedName());
  }

  /** An argument that starts with @ is not the name of a file of arguments. */
  private static CommandLine literal(CommandLine commandLine) {
    return commandLine.setExpandAtFiles(false);
  }

  /** Returns whether help or the version was asked for. */
  private static boolean printHelp(CommandLine commandLine, Console console) {
    StringWriter help = new StringWriter();
    commandLine.setOut(new PrintWriter(help));
    boolean requested = CommandLine.printHelpIfRequested(commandLine.getParseResult());
    console.print(help.toString());
    return requested;
  }
}
