package dev.pintail.cli.internal.command;

import dev.pintail.Lake;
import dev.pintail.model.TableName;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code pintail export}. */
@Command(
    name = "export",
    description = "Writes a table's live rows as plain Parquet or CSV files.",
    footer = {
      "  pintail export sqlite:lake.db orders out/",
      "  pintail export sqlite:lake.db orders before/ --at 1 --format csv"
    })
final class ExportCommand extends LakeCommand {
  private static final String RESULT = "temp.main.exported_files";

  @Parameters(index = "1", paramLabel = "TABLE", description = TableArgument.DESCRIPTION)
  private TableName table = TableName.of("");

  @Parameters(
      index = "2",
      paramLabel = "DIR",
      description = "A new or empty directory, local or in S3.")
  private String directory = "";

  @Option(
      names = "--at",
      paramLabel = "VERSION",
      description = "A snapshot's id, or a time. The default is the newest snapshot.")
  private @Nullable String at;

  @Option(names = "--overwrite", description = "Replace the files of an earlier export.")
  private boolean overwrite;

  @Override
  List<String> ownFormats() {
    return List.of("parquet", "csv");
  }

  @Override
  int run(Context context, Lake lake) {
    LakeCall call =
        new LakeCall("export")
            .withTable(table)
            .with(directory)
            .named("format", ownFormat().orElse(null))
            .at(at)
            .named("overwrite", overwrite)
            .named("exact", context.console().printsExactCsv());
    context.keep(RESULT, call);
    context.print("SELECT * EXCLUDE (guarded) FROM " + RESULT);
    Queries.rows(context, "SELECT guarded FROM " + RESULT)
        .forEach(file -> context.console().noteGuarded(Queries.number(file, "guarded")));
    return 0;
  }
}
