package dev.pintail.bench.harness;

import java.util.Collection;
import java.util.List;

/**
 * What an operation cost. The memory is its whole process's, and NaN where the system does not
 * tell.
 */
public record Timing(Contender contender, double millis, double peakMegabytes) {
  public static double median(Collection<Double> values) {
    List<Double> sorted = values.stream().sorted().toList();
    return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
  }
}
