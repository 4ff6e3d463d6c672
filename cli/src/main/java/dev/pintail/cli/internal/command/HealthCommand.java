package dev.pintail.cli.internal.command;

import static java.util.stream.Collectors.joining;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.pintail.Lake;
import dev.pintail.cli.internal.health.HealthPage;
import dev.pintail.cli.internal.health.HealthReport;
import dev.pintail.cli.internal.health.HealthText;
import dev.pintail.cli.internal.output.Printable;
import dev.pintail.maintenance.Maintenance;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.sql.Session;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;

@Command(
    name = "health",
    description =
        "Shows how each table is stored, what is wrong with that, and the command that mends it.",
    footer = {
      "  pintail health sqlite:lake.db",
      "  pintail health sqlite:lake.db --verify --html health.html"
    })
final class HealthCommand extends LakeCommand {
  private static final List<String> PROBLEM = List.of("table_name", "file", "problem");

  @Option(
      names = "--verify",
      description =
          "Also check every file against the catalog and its checksum, and the catalog's"
              + " invariants. The exit status is 1 if anything is wrong.")
  private boolean verify;

  @Option(
      names = "--html",
      paramLabel = "FILE",
      description = "Also write the report as one web page, with charts and a timeline.")
  private @Nullable Path html;

  @Override
  void run(Context context, Lake lake) {
    List<Row> found = verify ? context.rows("FROM " + new LakeCall("verify").sql()) : List.of();
    List<String> problems = found.stream().map(HealthCommand::describe).toList();
    HealthReport report;
    try {
      report =
          new HealthReport(
              lake.toString(),
              location,
              lake.dataPath(),
              lake.maintenance().health(Session.LAKE),
              verify ? problems : null,
              verify ? lake.maintenance().checksumCoverage() : null);
    } catch (LakeException e) {
      // The problems are why the lake cannot be examined.
      problems.forEach(context::note);
      throw e;
    }
    if (html != null) {
      writePage(html, HealthPage.render(report, lake.history()));
    }
    switch (context.format()) {
      case JSON -> context.console().print(json(context, report, found));
      case CSV -> {
        context.print("FROM " + new LakeCall("health").sql());
        problems.forEach(context::note);
      }
      default -> context.console().print(new HealthText(report));
    }
    exitStatus = problems.isEmpty() ? ExitCode.OK : ExitCode.SOFTWARE;
  }

  private static String describe(Row problem) {
    return Printable.line(
        PROBLEM.stream()
            .map(problem.values()::get)
            .filter(Objects::nonNull)
            .collect(joining(": ")));
  }

  private static String json(Context context, HealthReport report, List<Row> problems) {
    JsonObject document = new JsonObject();
    document.addProperty("catalog", report.catalog());
    document.addProperty("data_path", report.dataPath());
    document.addProperty("snapshot_id", report.health().newest().id());
    document.addProperty("snapshots", report.health().snapshots());
    document.addProperty("retention", report.health().retention());
    document.add("tables", rowsOf(context, "health"));
    document.add("advice", rowsOf(context, "advice"));
    Maintenance.Coverage coverage = report.coverage();
    if (coverage != null) {
      JsonArray list = new JsonArray();
      for (Row problem : problems) {
        JsonObject entry = new JsonObject();
        PROBLEM.forEach(column -> entry.addProperty(column, problem.values().get(column)));
        list.add(entry);
      }
      document.add("problems", list);
      document.addProperty("files_verified", coverage.files());
      document.addProperty("checksums_verified", coverage.withChecksum());
    }
    return Printable.line(document.toString()) + "\n";
  }

  private static JsonArray rowsOf(Context context, String function) {
    JsonArray rows = new JsonArray();
    context
        .rows("SELECT to_json(r) AS json FROM %s r".formatted(new LakeCall(function).sql()))
        .forEach(row -> rows.add(JsonParser.parseString(row.text("json"))));
    return rows;
  }

  private static void writePage(Path file, String page) {
    if (Lake.isOpenCatalog(file.toString())) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "%s is the lake's catalog. Give --html another file.", file);
    }
    try {
      Files.writeString(file, page);
    } catch (IOException e) {
      throw ErrorCode.STORAGE.error(
          e,
          "Cannot write %s. Check that its folder exists and is writable. (%s)",
          file,
          e.getMessage());
    }
  }
}
