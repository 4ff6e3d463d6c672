package dev.pintail.cli.internal.health;

import static java.util.stream.Collectors.joining;

import dev.pintail.model.CommitInfo;
import dev.pintail.model.value.Counts;
import dev.pintail.scan.History;
import dev.pintail.scan.LogEntry;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.LongSummaryStatistics;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jsoup.nodes.Element;

/** The snapshots on the health page: a chart of them over time, and a list of the newest. */
final class Timeline {
  static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm", Locale.ROOT).withZone(ZoneOffset.UTC);

  private static final int CHARTED = 20_000;
  private static final int LISTED = 25;
  private static final int CHANGES_LISTED = 6;
  private static final int COLUMNS = 40;
  private static final List<String> KINDS = List.of("rows", "definitions", "maintenance");

  /** Newest first. */
  private final List<LogEntry> entries;

  Timeline(History history) {
    this.entries = history.log().entries(0, history.newest(), null, CHARTED);
  }

  void chart(Element chart, Element axis) {
    LongSummaryStatistics times = entries.stream().mapToLong(Timeline::millis).summaryStatistics();
    long width = (times.getMax() - times.getMin()) / COLUMNS + 1;
    long[][] counts = new long[COLUMNS][KINDS.size()];
    entries.forEach(
        entry ->
            counts[(int) ((millis(entry) - times.getMin()) / width)][KINDS.indexOf(kind(entry))]++);
    long most =
        Arrays.stream(counts).mapToLong(column -> LongStream.of(column).sum()).max().orElseThrow();
    for (int i = 0; i < COLUMNS; i++) {
      long[] column = counts[i];
      String count = Counts.of(LongStream.of(column).sum(), "snapshot");
      Html.column(
          chart,
          count + " from " + format(times.getMin() + i * width),
          most,
          IntStream.range(0, KINDS.size())
              .mapToObj(kind -> new Html.Segment(KINDS.get(kind), column[kind]))
              .toArray(Html.Segment[]::new));
    }
    Html.text(axis, "span", "", format(times.getMin()));
    String charted = entries.size() == CHARTED ? "the newest " + Counts.of(CHARTED) + "; " : "";
    Html.text(axis, "span", "", charted + "up to " + Counts.of(most) + " a bar");
    Html.text(axis, "span", "", format(times.getMax()) + " UTC");
  }

  void list(Element list) {
    for (LogEntry entry : entries.subList(0, Math.min(LISTED, entries.size()))) {
      Element item = Html.add(list, "li", "");
      Html.add(item, "i", "dot " + kind(entry));
      Html.text(item, "b", "", Long.toString(entry.info().snapshot().id()));
      Html.text(item, "time", "muted", format(millis(entry)));
      Element body = Html.add(item, "div", "");
      CommitInfo commit = entry.info().commit();
      String said =
          Stream.of(commit.author(), commit.message())
              .filter(Objects::nonNull)
              .collect(joining(": "));
      if (!said.isEmpty()) {
        Html.text(body, "div", "", said);
      }
      int more = entry.changes().size() - CHANGES_LISTED;
      Html.text(
          body,
          "div",
          said.isEmpty() ? "" : "muted",
          entry.changes().stream()
                  .limit(CHANGES_LISTED)
                  .map(LogEntry.Change::summary)
                  .collect(joining("; "))
              + (more > 0 ? "; and " + more + " more" : ""));
    }
  }

  private static String kind(LogEntry entry) {
    List<LogEntry.Action> actions = entry.changes().stream().map(LogEntry.Change::action).toList();
    if (actions.stream().anyMatch(LogEntry.Action::isDefinition)) {
      return "definitions";
    }
    return actions.stream().allMatch(LogEntry.Action.CHANGED::equals) ? "rows" : "maintenance";
  }

  private static long millis(LogEntry entry) {
    return entry.info().snapshot().time().toEpochMilli();
  }

  private static String format(long millis) {
    return TIME.format(Instant.ofEpochMilli(millis));
  }
}
