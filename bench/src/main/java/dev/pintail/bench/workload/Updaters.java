package dev.pintail.bench.workload;

import dev.pintail.bench.commit.Repeaters;
import dev.pintail.bench.commit.Tally;
import dev.pintail.bench.harness.Bench;
import dev.pintail.bench.harness.Catalog;
import dev.pintail.bench.harness.Contender;
import dev.pintail.bench.harness.LakeAddress;
import dev.pintail.bench.harness.Worker;
import dev.pintail.bench.report.Row;
import dev.pintail.bench.report.Unit;
import java.io.IOException;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** Eight writers that update one table back to back. */
final class Updaters {
  private Updaters() {}

  static List<Row> ownRows(Bench bench, Catalog catalog) throws IOException {
    List<Row> rows =
        race(
            bench,
            catalog,
            "each updating a row of its own in transactions",
            (writer, n) -> List.of("BEGIN", increment(writer), "COMMIT"));
    return List.of(rows.get(0).timesAsFast(5), rows.get(1));
  }

  static List<Row> oneRow(Bench bench, Catalog catalog) throws IOException {
    return race(
        bench, catalog, "updating one row, auto-committed", (writer, n) -> List.of(increment(0)));
  }

  private static String increment(int id) {
    return "UPDATE accounts SET balance = balance + 1 WHERE id = " + id;
  }

  private static List<Row> race(Bench bench, Catalog catalog, String doing, Repeaters.Work work)
      throws IOException {
    int writers = bench.size(8, 2);
    Duration warmUp = Duration.ofMillis(bench.size(15_000, 100));
    Duration period = Duration.ofMillis(bench.size(6000, 300));
    Map<Contender, Double> rates = new EnumMap<>(Contender.class);
    Map<Contender, Double> failures = new EnumMap<>(Contender.class);
    for (Contender contender : bench.lakes()) {
      LakeAddress lake = bench.newLake(catalog);
      try (Worker<Repeaters> crowd =
          bench.launcher().start(contender, () -> new Repeaters(contender, lake, writers))) {
        crowd.run(
            all ->
                all.lake()
                    .execute(
                        "CREATE TABLE accounts AS SELECT range AS id, 0 AS balance FROM"
                            + " range(1000)"));
        Tally first = crowd.call(all -> all.runFor(work, Duration.ZERO, warmUp));
        Tally timed = crowd.call(all -> all.runFor(work, Duration.ZERO, period));
        Tally both = Tally.sum(List.of(first, timed));
        if (contender == Contender.PINTAIL) {
          String totals = "SELECT count(*), sum(balance) FROM accounts";
          crowd.run(all -> all.lake().expect(totals, 1000, both.acknowledged().size()));
        }
        rates.put(contender, timed.inTime() * 1000.0 / period.toMillis());
        failures.put(contender, (double) both.failed());
      }
    }
    String name = "%s writers %s, %s".formatted(writers, doing, catalog.title());
    return List.of(
        Row.of(name, Unit.COMMITS_PER_SECOND, rates),
        Row.of(name + ": failed", Unit.COUNT, failures).atMost(0));
  }
}
