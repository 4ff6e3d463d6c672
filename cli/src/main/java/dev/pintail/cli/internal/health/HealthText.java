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
    if (!health.tables().isEmpty()) {
      line(out, "");
      tables().writeTo(out);
    }
    if (health.total(TableHealth::data).files() > 0) {
      out.append("\nData files by size\n");
      histogram().writeTo(out);
    }
    if (health.tables().stream().anyMatch(table -> table.partitionedBy() != null)) {
      out.append("\nPartitions\n");
      partitions().writeTo(out);
    }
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

  private TextTable tables() {
    TextTable text =
        new TextTable(
            1, List.of("table", "rows", "inlined", "deleted", "files", "size", "history only"));
    for (TableHealth table : report.health().tables()) {
      text.add(
          List.of(
              HealthReport.label(table),
              Counts.of(table.rows()),
              Counts.of(table.inlinedRows()),
              Counts.percent(table.deletedShare()),
              Counts.of(table.data().files()),
              FileSizes.format(table.current().bytes()),
              FileSizes.format(table.history().bytes())));
    }
    return text;
  }

  private TextTable histogram() {
    TextTable text =
        new TextTable(
            1,
            Stream.concat(
                    Stream.of("table"),
                    TableHealth.SIZE_CLASSES.stream().map(TableHealth.SizeClass::label))
                .toList());
    for (TableHealth table : report.health().tables()) {
      if (table.data().files() > 0) {
        text.add(
            Stream.concat(
                    Stream.of(HealthReport.label(table)),
                    table.histogram().stream()
                        .map(size -> size.files() == 0 ? "" : Counts.of(size.files())))
                .toList());
      }
    }
    return text;
  }

  private TextTable partitions() {
    TextTable text =
        new TextTable(
            2, List.of("table", "partitioned by", "partitions", "smallest / median / largest"));
    for (TableHealth table : report.health().tables()) {
      String keys = table.partitionedBy();
      if (keys != null) {
        text.add(
            List.of(
                HealthReport.label(table),
                keys,
                Counts.of(table.partitions().size()),
                HealthReport.partitionSizes(table)));
      }
    }
    return text;
  }

  private static void line(Writer out, String text) throws IOException {
    out.append(Printable.line(text)).append('\n');
  }
}
