package dev.pintail.cli.internal.command;

import dev.pintail.Lake;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "claim",
    description = {
      "Makes this catalog the only one that deletes in its data path.",
      "Run it on a lake that DuckDB made, or on a restored catalog that has replaced its original."
          + " Cleanup may then delete files that any other catalog of that path still needs."
    },
    footer = {
      "  pintail claim sqlite:lake.db",
      "  pintail claim sqlite:lake.db --data-path lake.db.files/"
    })
final class ClaimCommand extends LakeCommand {
  @Option(
      names = "--data-path",
      paramLabel = "DIR",
      description = "Where the lake's files are now. It is stored as the lake's data path.")
  private @Nullable String dataPath;

  @Override
  Map<String, String> lakeOptions() {
    return dataPath == null
        ? WRITE
        : Map.of(
            "create_if_not_exists", "false", "data_path", dataPath, "override_data_path", "true");
  }

  @Override
  void run(Context context, Lake lake) {
    context.print("CALL " + new LakeCall("claim_data_path").sql());
  }
}
