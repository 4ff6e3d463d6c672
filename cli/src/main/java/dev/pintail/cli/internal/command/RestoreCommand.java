package dev.pintail.cli.internal.command;

import dev.pintail.Lake;
import dev.pintail.model.TableName;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code pintail restore}. */
@Command(
    name = "restore",
    description = "Puts a table back as it was, even if it was dropped, as a new snapshot.",
    footer = {
      "  pintail restore sqlite:lake.db orders 41",
      "  pintail restore sqlite:lake.db sales.orders '2026-06-01 14:30' -m 'Bad load'"
    })
final class RestoreCommand extends LakeCommand {
  @Parameters(index = "1", paramLabel = "TABLE", description = TableArgument.DESCRIPTION)
  private TableName table = TableName.of("");

  @Parameters(index = "2", paramLabel = "SNAPSHOT", description = Moment.DESCRIPTION)
  private String snapshot = "";

  @Mixin private CommitOptions commit = new CommitOptions();

  @Override
  LakeOptions lakeOptions() {
    return LakeOptions.WRITE;
  }

  @Override
  int run(Context context, Lake lake) {
    LakeCall call = new LakeCall("restore_table").withTable(table).at(snapshot);
    context.print("CALL " + commit.addTo(call).sql());
    CommitOptions.report(context, lake);
    return ExitCode.OK;
  }
}
