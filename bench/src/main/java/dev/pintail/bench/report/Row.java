package dev.pintail.bench.report;

import dev.pintail.bench.harness.Contender;
import dev.pintail.bench.harness.Timing;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One line of the table: a figure for each contender that ran, and Pintail's targets. */
public record Row(String name, Unit unit, Map<Contender, Double> figures, List<Target> targets) {
  public static Row of(String name, Unit unit, Map<Contender, Double> figures) {
    return new Row(name, unit, figures, List.of());
  }

  public static Row ofPintail(String name, Unit unit, double figure) {
    return of(name, unit, Map.of(Contender.PINTAIL, figure));
  }

  public static Row of(String name, List<Timing> timings) {
    return of(
        name,
        Unit.MILLISECONDS,
        timings.stream().collect(Collectors.toMap(Timing::contender, Timing::millis)));
  }

  /** NaN if the contender did not run. */
  public double figure(Contender contender) {
    return figures.getOrDefault(contender, Double.NaN);
  }

  /** How many times as fast as the other Pintail is, or NaN if that has no meaning here. */
  double speedAgainst(Contender other) {
    return switch (unit) {
      case MILLISECONDS -> figure(other) / figure(Contender.PINTAIL);
      case COMMITS_PER_SECOND -> figure(Contender.PINTAIL) / figure(other);
      case MEGABYTES, COUNT -> Double.NaN;
    };
  }

  public Row timesAsFast(double factor) {
    double speed = speedAgainst(Contender.REFERENCE);
    return with(new Target("≥ " + Unit.rounded(factor) + "× as fast", speed, "×", speed >= factor));
  }

  public Row atMostTimes(double factor, Contender other) {
    return atMostTimes(
        factor, "the " + other.title().toLowerCase(Locale.ROOT) + "'s time", figure(other));
  }

  public Row atMostTimes(double factor, String baselineName, double baseline) {
    double ratio = figure(Contender.PINTAIL) / baseline;
    return with(
        new Target("≤ " + Unit.rounded(factor) + "× " + baselineName, ratio, "×", ratio <= factor));
  }

  public Row atMost(double limit) {
    double figure = figure(Contender.PINTAIL);
    return with(
        new Target(limit == 0 ? "none" : "≤ " + unit.format(limit), figure, "", figure <= limit));
  }

  private Row with(Target target) {
    return new Row(
        name, unit, figures, Stream.concat(targets.stream(), Stream.of(target)).toList());
  }
}
