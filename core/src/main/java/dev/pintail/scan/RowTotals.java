package dev.pintail.scan;

import static java.util.stream.Collectors.joining;

import dev.pintail.model.value.Counts;
import java.util.Map;
import java.util.stream.Stream;

/** How many rows of a table were changed. A row that was updated counts only as that. */
public record RowTotals(long inserted, long updated, long deleted) {
  public static final RowTotals ZERO = new RowTotals(0, 0, 0);

  /** From the numbers of row versions that began and ended, and of rows that had both happen. */
  public static RowTotals ofVersions(long begun, long ended, long both) {
    // DuckDB can give two rows the same id.
    long updated = Math.min(both, Math.min(begun, ended));
    return new RowTotals(begun - updated, updated, ended - updated);
  }

  public boolean isZero() {
    return equals(ZERO);
  }

  String summary() {
    return Stream.of(
            Map.entry(inserted, " inserted"),
            Map.entry(updated, " updated"),
            Map.entry(deleted, " deleted"))
        .filter(part -> part.getKey() > 0)
        .map(part -> Counts.of(part.getKey(), "row") + part.getValue())
        .collect(joining(", "));
  }
}
