package dev.pintail.cli.internal.command;

import dev.pintail.Lake;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "restore",
    description = "Puts a table back as it was, even if it was dropped, as a new snapshot.",
    footer = {
      "  pintail restore sqlite:lake.db orders 41",
      "  pintail restore sqlite:lake.db sales.orders '2026-06-01 14:30' -m 'Bad load'"
    })
final class RestoreCommand extends TableCommand {

  @Parameters(index = "2", paramLabel = "SNAPSHOT", description = Moment.DESCRIPTION)
  private String snapshot = "";

  @Mixin private CommitOptions commit = new CommitOptions();

  @Override
  Map<String, String> lakeOptions() {
    return WRITE;
  }

  @Override
  void run(Context context, Lake lake) {
    LakeCall call = call("restore_table").at(snapshot);
    context.print("CALL " + commit.addTo(call).sql());
    CommitOptions.report(context, lake);
  }
}
