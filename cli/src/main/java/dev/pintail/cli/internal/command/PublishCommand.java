package dev.pintail.cli.internal.command;

import dev.pintail.Lake;
import dev.pintail.cli.internal.output.Format;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "publish",
    description = {
      "Writes Delta or Iceberg metadata over a table's own files.",
      "The last line of the output is the location for readers. Run it again to publish later"
          + " changes.%n"
    },
    footer = {
      "  pintail publish sqlite:lake.db orders --format delta",
      "  pintail publish sqlite:lake.db orders --format iceberg --history"
    })
final class PublishCommand extends TableCommand {

  @Option(
      names = "--history",
      description =
          "Also publish each snapshot since the last published one, as a version of its own.")
  private boolean history;

  @Option(names = "--remove", description = "Delete what was published. The table stays.")
  private boolean remove;

  @Override
  List<String> ownFormats() {
    return List.of("delta", "iceberg");
  }

  @Override
  void check() {
    if (ownFormat().isEmpty()) {
      throw misuse("Give --format delta or --format iceberg");
    }
    if (remove && history) {
      throw misuse("--remove and --history cannot be given together");
    }
  }

  @Override
  Map<String, String> lakeOptions() {
    return WRITE;
  }

  @Override
  void run(Context context, Lake lake) {
    LakeCall call =
        call(remove ? "unpublish" : "publish")
            .named("format", ownFormat().orElseThrow())
            .named("history", history ? true : null);
    if (remove || context.format() != Format.TABLE) {
      context.print("FROM " + call.sql());
      return;
    }
    Row row = context.rows("FROM " + call.sql()).get(0);
    Object[] values =
        Stream.of("version", "snapshot_id", "files", "files_copied", "metadata_file", "location")
            .map(row.values()::get)
            .toArray();
    String text =
        "Version %s shows snapshot %s. Data files: %s, of which copies: %s.%nMetadata: %s%n%s%n"
            .formatted(values);
    context.console().print(text);
  }
}
