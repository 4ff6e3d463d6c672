package dev.pintail.bench.report;

import dev.pintail.bench.harness.Contender;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** Shows rows as a table. */
public final class MarkdownTable {
  private MarkdownTable() {}

  public static String header() {
    return """
    | Workload | Pintail | Reference | Iceberg | Floor | Speed against the reference | Target | Result |
    |---|--:|--:|--:|--:|--:|---|---|\
    """;
  }

  public static String line(Row row) {
    List<String> cells = new ArrayList<>(List.of(row.name()));
    for (Contender contender : Contender.values()) {
      double figure = row.figure(contender);
      cells.add(Double.isNaN(figure) ? "" : row.unit().format(figure));
    }
    double speed = row.speedAgainst(Contender.REFERENCE);
    cells.add(Double.isNaN(speed) ? "" : Unit.rounded(speed) + "×");
    cells.add(row.targets().stream().map(Target::wording).collect(Collectors.joining("; ")));
    cells.add(row.targets().stream().map(Target::verdict).collect(Collectors.joining("; ")));
    return "| " + String.join(" | ", cells) + " |";
  }

  public static String failure(String workload, String cause) {
    return "| %s | | | | | | | **failed**: %s |"
        .formatted(workload, cause.replaceAll("[|\\s]+", " "));
  }
}
