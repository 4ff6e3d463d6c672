package dev.pintail.cli.internal.command;

import dev.pintail.Lake;
import dev.pintail.bridge.BridgeProcedures;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.TableName;
import dev.pintail.storage.LocalFile;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.TypeConversionException;

@Command(
    name = "import",
    customSynopsis = "pintail import [OPTIONS] LAKE [TABLE] SOURCE",
    description = {
      "Makes a table from an Iceberg or Delta table, with copies of its files.",
      "Each version of the source becomes a snapshot. The lake is created if need be.%n"
    },
    footer = {
      "  pintail import sqlite:other.db orders lake.db.files/main/orders",
      "  pintail import sqlite:b.db lake.db.files/main/orders/_pintail/iceberg"
    })
final class ImportCommand extends LakeCommand {
  @Parameters(
      index = "1..2",
      arity = "1..2",
      paramLabel = "[TABLE] SOURCE",
      hideParamSyntax = true,
      description =
          "TABLE is NAME or SCHEMA.NAME, by default the source's. SOURCE is a table's directory, an"
              + " Iceberg metadata file, or the URL of an Iceberg REST catalog.")
  private List<String> arguments = new ArrayList<>();

  @Option(names = "--copy", description = "Copy the files. This is the default.")
  private boolean copy;

  @Option(
      names = "--no-copy",
      description = "Share the source's files, which its own cleanup must then leave alone.")
  private boolean noCopy;

  @Option(names = "--no-history", description = "Import only the newest version.")
  private boolean noHistory;

  @Option(
      names = "--from",
      paramLabel = "NAMESPACE.TABLE",
      description = "The one table of a catalog to import. The default is all.")
  private @Nullable String from;

  @Option(
      names = "--skip",
      paramLabel = "NAME",
      split = ",",
      description = "Tables of a catalog to leave out.")
  private @Nullable List<String> skipped;

  @Option(
      names = "--warehouse",
      paramLabel = "NAME",
      description = "The warehouse to ask a catalog for.")
  private @Nullable String warehouse;

  @Option(
      names = "--token",
      paramLabel = "TEXT",
      description =
          "A catalog's bearer token. The default is $$PINTAIL_SOURCE_TOKEN, which other users"
              + " cannot see.")
  private @Nullable String token = System.getenv("PINTAIL_SOURCE_TOKEN");

  @Mixin private NewLakeOptions newLake = new NewLakeOptions();

  /** A mistyped name should not leave a new lake behind. */
  @Override
  void check() {
    table();
    if (copy && noCopy) {
      throw misuse("give either --copy or --no-copy");
    }
    if (!source().matches("(?s)file:.*|.*://.*") && !Files.exists(LocalFile.pathOf(source()))) {
      throw ErrorCode.NOT_FOUND.error("The source \"%s\" does not exist.", source());
    }
    if (!BridgeProcedures.isCatalogUrl(source())
        && (from != null || skipped != null || warehouse != null)) {
      throw misuse("--from, --skip and --warehouse are for the URL of a catalog");
    }
  }

  @Override
  Map<String, String> lakeOptions() {
    return newLake.attachOptions(false);
  }

  @Override
  void run(Context context, Lake lake) {
    LakeCall call =
        new LakeCall("import")
            .with(source())
            .named("copy", !noCopy)
            .named("history", !noHistory)
            .named("source_table", from)
            .named("skip_tables", skipped)
            .named("warehouse", warehouse)
            .named("token", BridgeProcedures.isCatalogUrl(source()) ? token : null);
    TableName table = table();
    if (table != null) {
      call.named("schema", table.schema()).named("table_name", table.name());
    }
    context.print("FROM " + call.sql());
  }

  private String source() {
    return arguments.get(arguments.size() - 1);
  }

  private @Nullable TableName table() {
    try {
      return arguments.size() == 1 ? null : new TableArgument().convert(arguments.get(0));
    } catch (TypeConversionException e) {
      throw misuse("TABLE comes before SOURCE: " + e.getMessage());
    }
  }
}
