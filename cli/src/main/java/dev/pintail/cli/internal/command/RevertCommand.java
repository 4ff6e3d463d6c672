package dev.pintail.cli.internal.command;

import dev.pintail.Lake;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "revert",
    description = {
      "Undoes one snapshot's row changes, and keeps later ones.",
      "If a later snapshot has changed the same rows, it changes nothing and lists them."
    },
    footer = {"  pintail revert sqlite:lake.db 42", "  pintail revert sqlite:lake.db 42 --dry-run"})
final class RevertCommand extends LakeCommand {
  @Parameters(
      index = "1",
      paramLabel = "SNAPSHOT",
      description = "The snapshot's id, as pintail log shows it.")
  private long snapshot;

  @Option(
      names = "--dry-run",
      description = "Count the rows and look for clashes, but change nothing.")
  private boolean dryRun;

  @Mixin private CommitOptions commit = new CommitOptions();

  @Override
  Map<String, String> lakeOptions() {
    return WRITE;
  }

  @Override
  void run(Context context, Lake lake) {
    LakeCall call = new LakeCall("revert").with(snapshot).named("dry_run", dryRun);
    context.print("CALL " + commit.addTo(call).sql());
    CommitOptions.report(context, lake);
  }
}
