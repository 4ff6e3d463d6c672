package dev.pintail.cli.internal.health;

import dev.pintail.cli.internal.output.Console;
import dev.pintail.cli.internal.output.Printable;
import dev.pintail.cli.internal.output.TextTable;
import dev.pintail.maintenance.Advice;
import dev.pintail.maintenance.Health;
import dev.pintail.maintenance.TableHealth;
import dev.pintail.model.value.Counts;
import dev.pintail.model.value.FileSizes;
import java.io.IOException;
import java.io.Writer;
import java.util.List;
import java.util.stream.Stream;

/** The health report for a terminal. */
public record HealthText(HealthReport report) implements Console.Content {
  @Override
  public void writeTo(Writer out) throws IOException {
    Health health = report.health();
    line(
        out,
        "%s at snapshot %s, with its files in %s"
            .formatted(report.catalog(), health.newest().id(), report.dataPath()));
    line(
        out,
        "%s, %s, %s waiting for cleanup"
            .formatted(
                Counts.of(health.snapshots(), "snapshot"),
                health.retention() == null ? "no retention" : "kept for " + health.retention(),
                Counts.of(health.scheduledFiles(), "file")));
    writeTables(out);
    out.append(
        health.advice().isEmpty() ? "\nNo advice: the lake is in good shape.\n" : "\nAdvice\n");
    for (Advice advice : health.advice()) {
      line(out, "  " + HealthReport.subject(advice) + ": " + advice.finding());
      line(out, "    " + report.command(advice));
    }
    List<String> problems = report.problems();
    if (problems != null) {
      out.append(
          problems.isEmpty()
              ? "\n"
                  + "Verified: every file agrees with the catalog, and the catalog's invariants"
                  + " hold.\n"
              : "\nVerification found " + Counts.of(problems.size(), "problem") + "\n");
      for (String problem : problems) {
        line(out, "  " + problem);
      }
    }
    if (report.coverage() != null) {
      line(out, HealthReport.checksums(report.coverage()));
    }
  }

  private void writeTables(Writer out) throws IOException {
    TextTable sizes =
        new TextTable(1, "table", "rows", "inlined", "deleted", "files", "size", "history only");
    TextTable histogram =
        new TextTable(
            1, cells("table", TableHealth.SIZE_CLASSES.stream().map(TableHealth.SizeClass::label)));
    TextTable partitions =
        new TextTable(2, "table", "partitioned by", "partitions", "smallest / median / largest");
    for (TableHealth table : report.health().tables()) {
      String label = HealthReport.label(table);
      sizes.add(
          label,
          Counts.of(table.rows()),
          Counts.of(table.inlinedRows()),
          Counts.percent(table.deletedShare()),
          Counts.of(table.data().files()),
          FileSizes.format(table.current().bytes()),
          FileSizes.format(table.history().bytes()));
      if (table.data().files() > 0) {
        Stream<Long> files = table.histogram().stream().map(FileSizes::files);
        histogram.add(cells(label, files.map(count -> count == 0 ? "" : Counts.of(count))));
      }
      String keys = table.partitionedBy();
      if (keys != null) {
        partitions.add(
            label, keys, Counts.of(table.partitions().size()), HealthReport.partitionSizes(table));
      }
    }
    sizes.writeIfAny("\n", out);
    histogram.writeIfAny("\nData files by size\n", out);
    partitions.writeIfAny("\nPartitions\n", out);
  }

  private static String[] cells(String first, Stream<String> others) {
    return Stream.concat(Stream.of(first), others).toArray(String[]::new);
  }

  private static void line(Writer out, String text) throws IOException {
    out.append(Printable.line(text)).append('\n');
  }
}
