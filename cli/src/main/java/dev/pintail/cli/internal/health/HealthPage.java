package dev.pintail.cli.internal.health;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.pintail.cli.internal.output.Printable;
import dev.pintail.maintenance.Advice;
import dev.pintail.maintenance.Health;
import dev.pintail.maintenance.TableHealth;
import dev.pintail.model.value.Counts;
import dev.pintail.model.value.FileSizes;
import dev.pintail.scan.History;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;

/** The health report as one web page, which has no script and loads nothing. */
public final class HealthPage {
  private static final int PARTITIONS_CHARTED = 24;

  private final HealthReport report;
  private final Health health;
  private final Document page;

  private HealthPage(HealthReport report) {
    this.report = report;
    this.health = report.health();
    try (InputStream template =
        requireNonNull(HealthPage.class.getResourceAsStream("health.html"))) {
      this.page = Jsoup.parse(template, UTF_8.name(), "");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static String render(HealthReport report, History history) {
    return new HealthPage(report).fill(new Timeline(history));
  }

  private String fill(Timeline timeline) {
    page.title(Printable.line("Health of " + report.catalog()));
    part("lake").text(Printable.line(report.catalog()));
    String time = Timeline.TIME.format(health.newest().time());
    String subtitle =
        "Snapshot %s of %s UTC, with its files in %s"
            .formatted(health.newest().id(), time, report.dataPath());
    part("subtitle").text(Printable.line(subtitle));
    tiles();
    problems();
    fileSizes();
    timeline.chart(part("timeline"), part("timeline-axis"));
    advice();
    tables();
    timeline.list(part("snapshots"));
    // Laying the source out would change the spaces in a command.
    page.outputSettings().prettyPrint(false);
    return page.outerHtml();
  }

  private void tiles() {
    long tables = health.tables().stream().filter(table -> !table.dropped()).count();
    tile("Tables", Counts.of(tables), "");
    tile(
        "Rows",
        Counts.of(health.tables().stream().mapToLong(TableHealth::rows).sum()),
        Counts.of(health.tables().stream().mapToLong(TableHealth::inlinedRows).sum()) + " inlined");
    tile("Current data", health.total(TableHealth::current));
    tile("Held only by history", health.total(TableHealth::history));
    tile(
        "Snapshots",
        Counts.of(health.snapshots()),
        health.retention() == null ? "no retention" : "kept for " + health.retention());
  }

  private void tile(String label, FileSizes size) {
    tile(label, FileSizes.format(size.bytes()), Counts.of(size.files(), "file"));
  }

  private void tile(String label, String figure, String note) {
    Element tile = Html.add(part("tiles"), "div", "card");
    Html.text(tile, "div", "muted", label);
    Html.text(tile, "div", "figure", figure);
    Html.text(tile, "div", "muted", note);
  }

  private void problems() {
    List<String> problems = report.problems();
    if (problems != null) {
      Html.text(
          part("verdict"),
          "span",
          problems.isEmpty() ? "badge good" : "badge bad",
          problems.isEmpty() ? "Verified" : Counts.of(problems.size(), "problem"));
      problems.forEach(problem -> Html.text(part("problems"), "li", "", problem));
    }
    if (report.coverage() != null) {
      Html.text(part("verdict"), "div", "muted", HealthReport.checksums(report.coverage()));
    }
    if (problems == null || problems.isEmpty()) {
      part("problems-section").remove();
    }
  }

  private void fileSizes() {
    List<FileSizes> all =
        IntStream.range(0, TableHealth.SIZE_CLASSES.size())
            .mapToObj(index -> health.total(table -> table.histogram().get(index)))
            .toList();
    List<Element> columns = histogram(part("sizes"), all);
    for (int i = 0; i < all.size(); i++) {
      Html.text(columns.get(i), "span", "", Counts.of(all.get(i).files()));
      Html.text(part("sizes-axis"), "span", "", TableHealth.SIZE_CLASSES.get(i).label());
    }
  }

  private static List<Element> histogram(Element chart, List<FileSizes> classes) {
    long most = classes.stream().mapToLong(FileSizes::files).max().orElseThrow();
    List<Element> columns = new ArrayList<>();
    for (FileSizes size : classes) {
      TableHealth.SizeClass range = TableHealth.SIZE_CLASSES.get(columns.size());
      String files = Counts.of(size.files(), "file");
      String tooltip = "%s: %s, %s".formatted(range.label(), files, FileSizes.format(size.bytes()));
      String colour = range.below() <= TableHealth.SMALL_FILE_BYTES ? "small" : "rows";
      columns.add(Html.column(chart, tooltip, most, new Html.Segment(colour, size.files())));
    }
    return columns;
  }

  private void advice() {
    Element list = part("advice");
    if (health.advice().isEmpty()) {
      Html.text(list, "li", "", "None: the lake is in good shape.");
    }
    for (Advice advice : health.advice()) {
      Element item = Html.add(list, "li", "");
      Html.text(item, "span", "badge warn", advice.kind().word().replace('_', ' '));
      Element body = Html.add(item, "div", "");
      Html.text(body, "b", "", HealthReport.subject(advice) + ": ");
      Html.text(body, "span", "", advice.finding());
      Html.text(body, "code", "", report.command(advice));
    }
  }

  private void tables() {
    Element body = part("tables");
    long most =
        health.tables().stream()
            .mapToLong(table -> table.current().plus(table.history()).bytes())
            .max()
            .orElse(0);
    for (TableHealth table : health.tables()) {
      Element row = Html.add(body, "tr", "");
      Element name = Html.add(row, "td", "name");
      Html.text(name, "b", "", HealthReport.label(table));
      Optional.ofNullable(table.comment())
          .ifPresent(comment -> Html.text(name, "div", "muted", comment));
      Element rows = Html.text(row, "td", "number", Counts.of(table.rows()));
      if (table.inlinedRows() > 0) {
        Html.text(rows, "div", "muted", Counts.of(table.inlinedRows()) + " inlined");
      }
      Html.text(row, "td", "number", Counts.percent(table.deletedShare()));
      Html.text(row, "td", "number", Counts.of(table.data().files()));
      histogram(Html.add(Html.add(row, "td", ""), "div", "chart mini"), table.histogram());
      partitions(Html.add(row, "td", ""), table);
      Element size = Html.add(row, "td", "size");
      long current = table.current().bytes();
      long history = table.history().bytes();
      Html.bar(size, most, new Html.Segment("rows", current), new Html.Segment("history", history));
      String held =
          table.history().files() == 0 ? "" : " + " + FileSizes.format(history) + " of history";
      Html.text(size, "div", "muted", FileSizes.format(current) + held);
    }
  }

  private static void partitions(Element cell, TableHealth table) {
    List<TableHealth.Partition> all = table.partitions();
    int charted = Math.min(all.size(), PARTITIONS_CHARTED);
    if (charted > 0) {
      Element chart = Html.add(cell, "div", "chart mini");
      for (int i = 0; i < charted; i++) {
        // Evenly spaced, from the largest to the smallest.
        TableHealth.Partition partition =
            all.get((int) ((long) i * (all.size() - 1) / Math.max(1, charted - 1)));
        long bytes = partition.size().bytes();
        String tooltip = partition.name() + ": " + FileSizes.format(bytes);
        String colour = bytes < TableHealth.SMALL_FILE_BYTES ? "small" : "rows";
        Html.column(chart, tooltip, all.get(0).size().bytes(), new Html.Segment(colour, bytes));
      }
    }
    if (table.partitionedBy() != null) {
      Html.text(cell, "div", "muted", Counts.of(all.size()) + " by " + table.partitionedBy());
      Html.text(cell, "div", "muted", HealthReport.partitionSizes(table));
    }
  }

  private Element part(String id) {
    return requireNonNull(page.getElementById(id));
  }
}
