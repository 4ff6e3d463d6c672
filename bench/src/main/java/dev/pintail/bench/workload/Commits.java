package dev.pintail.bench.workload;

import dev.pintail.bench.commit.FloorCommit;
import dev.pintail.bench.commit.IcebergCommit;
import dev.pintail.bench.commit.SqlCommit;
import dev.pintail.bench.harness.Bench;
import dev.pintail.bench.harness.Catalog;
import dev.pintail.bench.harness.Contender;
import dev.pintail.bench.harness.LakeAddress;
import dev.pintail.bench.harness.Loop;
import dev.pintail.bench.harness.Race;
import dev.pintail.bench.harness.Timing;
import dev.pintail.bench.harness.Worker;
import dev.pintail.bench.report.Row;
import dev.pintail.bench.report.Unit;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** One writer making one-row commits. */
final class Commits {
  /** How much slower a commit may get and still count as flat, given the noise between rounds. */
  private static final double FLAT = 1.2;

  private Commits() {}

  /** The first commits of a new JVM, with no warm-up. */
  static List<Row> cold(Bench bench) throws IOException {
    int fifth = bench.size(200, 10);
    Map<Contender, Double> overall = new EnumMap<>(Contender.class);
    Map<Contender, Double> first = new EnumMap<>(Contender.class);
    Map<Contender, Double> last = new EnumMap<>(Contender.class);
    Map<Contender, Double> files = new EnumMap<>(Contender.class);
    Map<Contender, List<ColdRun>> runs = new EnumMap<>(Contender.class);
    for (int repeat = 0; repeat < bench.size(3, 1); repeat++) {
      for (Contender contender :
          bench.among(Contender.PINTAIL, Contender.REFERENCE, Contender.FLOOR)) {
        runs.computeIfAbsent(contender, key -> new ArrayList<>())
            .add(coldRun(bench, contender, fifth));
      }
    }
    runs.forEach(
        (contender, own) -> {
          overall.put(contender, Timing.median(own.stream().map(ColdRun::overall).toList()));
          first.put(contender, Timing.median(own.stream().map(ColdRun::first).toList()));
          last.put(contender, Timing.median(own.stream().map(ColdRun::last).toList()));
          files.put(contender, own.stream().mapToDouble(ColdRun::files).sum());
        });
    String name = String.format(Locale.ROOT, "First %,d commits, SQLite, cold", 5 * fifth);
    Row mean = Row.of(name + ": each", Unit.MILLISECONDS, overall).timesAsFast(5);
    Row start = Row.of(name + ": first " + fifth, Unit.MILLISECONDS, first);
    return List.of(
        runs.containsKey(Contender.REFERENCE) ? mean : mean.atMostTimes(10, Contender.FLOOR),
        start,
        Row.of(name + ": last " + fifth, Unit.MILLISECONDS, last)
            .atMostTimes(1, "the first", start.figure(Contender.PINTAIL)),
        Row.of(name + ": Parquet files", Unit.COUNT, files).atMost(0));
  }

  private record ColdRun(double overall, double first, double last, long files) {}

  private static ColdRun coldRun(Bench bench, Contender contender, int fifth) throws IOException {
    LakeAddress lake = bench.newLake(Catalog.SQLITE);
    try (Worker<Loop> worker =
        bench.launcher().start(contender, entry(contender, lake, false).loop())) {
      List<Double> means =
          worker.call(
              loop ->
                  List.of(
                      loop.meanMillis(fifth), loop.meanMillis(3 * fifth), loop.meanMillis(fifth)));
      worker.run(Loop::verify);
      return new ColdRun(
          (means.get(0) + 3 * means.get(1) + means.get(2)) / 5,
          means.get(0),
          means.get(2),
          lake.parquetFiles());
    }
  }

  static List<Row> warm(Bench bench, Catalog catalog) throws IOException {
    List<Race.Entry> entries = new ArrayList<>();
    for (boolean prepared : List.of(false, true)) {
      for (Contender contender : bench.lakes()) {
        entries.add(entry(contender, bench.newLake(catalog), prepared));
      }
    }
    // Iceberg's JDBC catalog is not meant for DuckDB.
    for (Contender contender :
        catalog == Catalog.DUCKDB
            ? bench.among(Contender.FLOOR)
            : bench.among(Contender.ICEBERG, Contender.FLOOR)) {
      entries.add(entry(contender, bench.newLake(catalog), true));
    }
    List<Timing> timings = bench.race().run(entries);
    int lakes = bench.lakes().size();
    List<Timing> literal = new ArrayList<>(timings);
    literal.subList(lakes, 2 * lakes).clear();
    String name = "One-row commit, " + catalog.title();
    int target = catalog == Catalog.DUCKDB ? 2 : 10;
    return List.of(
        Row.of(name + ", literal", literal).timesAsFast(target),
        Row.of(name + ", prepared", timings.subList(lakes, timings.size())).timesAsFast(target));
  }

  private static Race.Entry entry(Contender contender, LakeAddress lake, boolean prepared) {
    return new Race.Entry(
        contender,
        () ->
            switch (contender) {
              case PINTAIL, REFERENCE -> new SqlCommit(contender, lake, prepared);
              case ICEBERG -> new IcebergCommit(lake);
              case FLOOR -> new FloorCommit(lake);
            });
  }

  /**
   * A long history against a short one. Both are in one JVM, or the long one would be the warmer.
   */
  static List<Row> history(Bench bench) throws IOException {
    int snapshots = bench.size(100_000, 100);
    int block = bench.size(200, 5);
    List<Row> rows = new ArrayList<>();
    for (Catalog catalog : List.of(Catalog.POSTGRES, Catalog.SQLITE)) {
      LakeAddress young = bench.newLake(catalog);
      try (Worker<Loop> worker =
          bench
              .launcher()
              .start(
                  Contender.PINTAIL,
                  entry(Contender.PINTAIL, bench.newLake(catalog), false).loop())) {
        worker.run(old -> old.meanMillis(snapshots));
        List<Double> medians = worker.call(old -> takeTurns(young, old, block));
        String name = "One-row commit, " + catalog.title();
        rows.add(Row.ofPintail(name + ", new lake", Unit.MILLISECONDS, medians.get(0)));
        rows.add(
            Row.ofPintail(
                    String.format(Locale.ROOT, "%s, after %,d snapshots", name, snapshots),
                    Unit.MILLISECONDS,
                    medians.get(1))
                .atMostTimes(FLAT, "a new lake's", medians.get(0)));
      }
    }
    return rows;
  }

  private static List<Double> takeTurns(LakeAddress youngLake, Loop old, int block)
      throws SQLException {
    try (Loop young = new Loop(new SqlCommit(Contender.PINTAIL, youngLake, false))) {
      List<Double> youngMeans = new ArrayList<>();
      List<Double> oldMeans = new ArrayList<>();
      for (int round = 0; round < 9; round++) {
        youngMeans.add(young.meanMillis(block));
        oldMeans.add(old.meanMillis(block));
      }
      young.verify();
      old.verify();
      return List.of(Timing.median(youngMeans), Timing.median(oldMeans));
    }
  }
}
