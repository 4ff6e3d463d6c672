package dev.pintail.cli.command;

import dev.pintail.cli.output.Console;
import dev.pintail.cli.run.Workspace;
import java.util.function.Supplier;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/**
 * {@code pintail NAME ...}. A subclass has a {@link Command} annotation with its name, a
 * description, and a footer of examples that start with two spaces, and is listed in {@link
 * Subcommands}. One that works on a single lake extends {@link LakeCommand}.
 */
@Command(sortOptions = false, abbreviateSynopsis = true, footerHeading = "%nExamples:%n")
public abstract class Subcommand {
  @Spec private CommandSpec spec = CommandSpec.create();

  @Mixin private CommonOptions common = new CommonOptions();

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      order = CommonOptions.LAST,
      description = "Show this help.")
  boolean help;

  Subcommand() {}

  /** Returns the exit status. A failure is a {@code LakeException}. */
  public final int execute(Console console, Supplier<Workspace> workspaces) {
    common.apply(console);
    check();
    try (Workspace workspace = workspaces.get()) {
      common.initialize(workspace, console);
      return run(new Context(workspace, console, common.format()));
    }
  }

  /** Throws {@link #misuse} for a wrong command line, before anything is opened or created. */
  void check() {}

  abstract int run(Context context);

  final ParameterException misuse(String problem) {
    return new ParameterException(spec.commandLine(), problem);
  }
}
