package dev.pintail.bench.workload;

import dev.pintail.bench.commit.Audit;
import dev.pintail.bench.harness.Bench;
import dev.pintail.bench.harness.Catalog;
import dev.pintail.bench.harness.Contender;
import dev.pintail.bench.harness.Timing;
import dev.pintail.bench.report.Row;
import dev.pintail.bench.report.Unit;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** Many writers making one-row commits to one table. */
final class Writers {
  private Writers() {}

  /** Throughput against the reference. Failures and faults count from the start of the warm-up. */
  static List<Row> throughput(Bench bench) throws IOException {
    int writers = bench.size(8, 2);
    List<Row> rows =
        new ArrayList<>(
            throughput(bench, writers + " independent writers, a JVM each", writers, 1));
    rows.addAll(throughput(bench, writers + " independent writers in one JVM", 1, writers));
    return rows;
  }

  private static List<Row> throughput(Bench bench, String name, int processes, int threads)
      throws IOException {

    Map<Contender, Crowd> crowds = new EnumMap<>(Contender.class);
    try {
      for (Contender contender : bench.lakes()) {
        Crowd crowd = new Crowd();
        crowds.put(contender, crowd);
        crowd.start(bench, contender, Catalog.POSTGRES, processes, threads, true);
        crowd.commitsPerSecond(Duration.ofMillis(bench.size(15_000, 300)));
      }
      Map<Contender, List<Double>> samples = new EnumMap<>(Contender.class);
      for (int round = 0; round < bench.size(3, 1); round++) {
        for (Map.Entry<Contender, Crowd> crowd : crowds.entrySet()) {
          samples
              .computeIfAbsent(crowd.getKey(), key -> new ArrayList<>())
              .add(crowd.getValue().commitsPerSecond(Duration.ofMillis(bench.size(4000, 300))));
        }
      }
      Map<Contender, Double> rates = new EnumMap<>(Contender.class);
      samples.forEach((contender, own) -> rates.put(contender, Timing.median(own)));

      List<Row> rows = new ArrayList<>();
      rows.add(Row.of(name, Unit.COMMITS_PER_SECOND, rates).timesAsFast(10));
      rows.addAll(faults(name, crowds));
      return rows;
    } finally {
      crowds.values().forEach(Crowd::close);
    }
  }

  /** Whether every writer gets through, and promptly, from a cold start. */
  static List<Row> endurance(Bench bench, Catalog catalog) throws IOException {
    List<Row> rows = new ArrayList<>(endure(bench, catalog, bench.size(8, 2), 1));
    rows.addAll(endure(bench, catalog, 1, bench.size(64, 4)));
    return rows;
  }

  private static List<Row> endure(Bench bench, Catalog catalog, int processes, int threads)
      throws IOException {
    int seconds = bench.size(30, 1);
    String name =
        "%s for %s s, %s"
            .formatted(
                threads == 1 ? processes + " processes" : threads + " threads",
                seconds,
                catalog.title());
    try (Crowd crowd = new Crowd()) {
      crowd.start(bench, Contender.PINTAIL, catalog, processes, threads, false);
      List<Row> rows = new ArrayList<>();
      rows.add(
          Row.ofPintail(
              name, Unit.COMMITS_PER_SECOND, crowd.commitsPerSecond(Duration.ofSeconds(seconds))));
      rows.add(
          Row.ofPintail(name + ": slowest commit", Unit.MILLISECONDS, crowd.tally().slowestMillis())
              .atMost(1000));
      rows.addAll(faults(name, Map.of(Contender.PINTAIL, crowd)));
      return rows;
    }
  }

  private static List<Row> faults(String name, Map<Contender, Crowd> crowds) throws IOException {
    Map<Contender, Double> failed = new EnumMap<>(Contender.class);
    Map<Contender, Double> wrongRows = new EnumMap<>(Contender.class);
    Map<Contender, Double> repeatedIds = new EnumMap<>(Contender.class);
    for (Map.Entry<Contender, Crowd> crowd : crowds.entrySet()) {
      Audit audit = crowd.getValue().audit();
      failed.put(crowd.getKey(), (double) crowd.getValue().tally().failed());
      wrongRows.put(crowd.getKey(), (double) (audit.lost() + audit.surplus()));
      repeatedIds.put(crowd.getKey(), (double) audit.repeatedRowIds());
    }
    return List.of(
        Row.of(name + ": failed commits", Unit.COUNT, failed).atMost(0),
        Row.of(name + ": rows lost or doubled", Unit.COUNT, wrongRows).atMost(0),
        Row.of(name + ": row ids repeated", Unit.COUNT, repeatedIds).atMost(0));
  }
}
