package dev.pintail.cli.internal.command;

import dev.pintail.Lake;
import dev.pintail.cli.internal.output.Format;
import dev.pintail.cli.internal.output.TextTable;
import dev.pintail.model.TableName;
import dev.pintail.model.value.Counts;
import dev.pintail.model.value.FileSizes;
import dev.pintail.transaction.Transaction;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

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
  Map<String, String> lakeOptions() {
    return dryRun ? READ : WRITE;
  }

  @Override
  void run(Context context, Lake lake) {
    LakeCall call = new LakeCall("maintain").named("dry_run", dryRun).withTable(table);
    if (context.format() != Format.TABLE) {
      context.print("CALL " + call.sql());
      return;
    }
    TextTable report =
        new TextTable(
            3, "step", "table", "what", "files before", "files after", "size before", "size after");
    for (Row step : context.rows("CALL " + call.sql())) {
      report.add(
          step.text("step"),
          step.text("table_name"),
          step.text("detail"),
          Counts.of(step.number("files_before")),
          dryRun ? "" : Counts.of(step.number("files_after")),
          FileSizes.format(step.number("bytes_before")),
          dryRun ? "" : FileSizes.format(step.number("bytes_after")));
    }
    context.console().print(report);
    if (dryRun) {
      context.note("This was a dry run. Nothing was changed.");
    }
    try (Transaction transaction = lake.begin()) {
      if (table == null && transaction.options().expiryCutoff().isEmpty()) {
        context.note("No retention is set, so all history is kept.");
      }
    }
  }
}
