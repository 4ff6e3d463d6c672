package dev.pintail.cli.internal.command;

import dev.pintail.Lake;
import dev.pintail.cli.internal.output.Format;
import dev.pintail.cli.internal.output.TextTable;
import dev.pintail.model.TableName;
import dev.pintail.model.value.Counts;
import dev.pintail.model.value.FileSizes;
import dev.pintail.transaction.Transaction;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code pintail maintain}. */
@Command(
    name = "maintain",
    description = {
      "Does the routine work that pintail health advises.",
      "It flushes, rewrites, merges, expires and cleans up, in that order. It drops history only if"
          + " the option expire_older_than is set."
    },
    footer = {
      "  pintail maintain sqlite:lake.db --dry-run",
      "  pintail maintain sqlite:lake.db orders"
    })
final class MaintainCommand extends LakeCommand {
  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "TABLE",
      description = "Compact only this table, and expire nothing. " + TableArgument.DESCRIPTION)
  private @Nullable TableName table;

  @Option(names = "--dry-run", description = "List the steps, but change nothing.")
  private boolean dryRun;

  @Override
  LakeOptions lakeOptions() {
    return dryRun ? LakeOptions.READ : LakeOptions.WRITE;
  }

  @Override
  int run(Context context, Lake lake) {
    LakeCall call = new LakeCall("maintain").named("dry_run", dryRun);
    Optional.ofNullable(table).ifPresent(call::withTable);
    if (context.format() != Format.TABLE) {
      context.print("CALL " + call.sql());
      return ExitCode.OK;
    }
    TextTable report =
        new TextTable(
            3,
            List.of(
                "step",
                "table",
                "what",
                "files before",
                "files after",
                "size before",
                "size after"));
    for (Map<String, String> step : Queries.rows(context, "CALL " + call.sql())) {
      report.add(
          List.of(
              Queries.text(step, "step"),
              Queries.text(step, "table_name"),
              Queries.text(step, "detail"),
              Counts.of(Queries.number(step, "files_before")),
              dryRun ? "" : Counts.of(Queries.number(step, "files_after")),
              FileSizes.format(Queries.number(step, "bytes_before")),
              dryRun ? "" : FileSizes.format(Queries.number(step, "bytes_after"))));
    }
    context.console().print(report);
    if (dryRun) {
      context.console().note("This was a dry run. Nothing was changed.");
    }
    try (Transaction transaction = lake.begin()) {
      if (table == null && transaction.options().expiryCutoff().isEmpty()) {
        context.console().note("No retention is set, so all history is kept.");
      }
    }
    return ExitCode.OK;
  }
}
