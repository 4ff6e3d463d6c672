package dev.pintail.bench.tpch;

import dev.pintail.bench.harness.Checks;
import java.io.Serializable;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** The rows of each query, as text. */
public record Answers(List<List<List<String>>> results) implements Serializable {
  /** Parallel sums of doubles differ in their last digits. This still tells a cent in a billion. */
  private static final double TOLERANCE = 1e-12;

  /**
   * The numbers of the queries whose answers differ. Order is ignored, since several leave ties
   * open.
   */
  public List<Integer> differences(Answers other) {
    return IntStream.range(0, results.size())
        .filter(index -> !same(cells(results.get(index)), cells(other.results.get(index))))
        .mapToObj(index -> index + 1)
        .toList();
  }

  public void expect(String when, Answers actual) {
    Checks.expect("the TPC-H queries that differ " + when, List.of(), differences(actual));
  }

  private static List<String> cells(List<List<String>> rows) {
    return rows.stream()
        .sorted(Comparator.comparing(row -> String.join("|", row)))
        .flatMap(List::stream)
        .toList();
  }

  private static boolean same(List<String> left, List<String> right) {
    return left.size() == right.size()
        && IntStream.range(0, left.size())
            .allMatch(index -> same(left.get(index), right.get(index)));
  }

  private static boolean same(String left, String right) {
    try {
      return left.equals(right)
          || Math.abs(Double.parseDouble(left) / Double.parseDouble(right) - 1) <= TOLERANCE;
    } catch (NumberFormatException e) {
      return false;
    }
  }
}
