package dev.pintail.bench.workload;

import dev.pintail.bench.harness.Bench;
import dev.pintail.bench.harness.Catalog;
import dev.pintail.bench.harness.Contender;
import dev.pintail.bench.harness.Database;
import dev.pintail.bench.harness.LakeAddress;
import dev.pintail.bench.harness.Script;
import dev.pintail.bench.harness.Timing;
import dev.pintail.bench.harness.Worker;
import dev.pintail.bench.report.Row;
import dev.pintail.bench.report.Unit;
import dev.pintail.bench.tpch.Answers;
import dev.pintail.bench.tpch.TpchCheck;
import dev.pintail.bench.tpch.TpchData;
import dev.pintail.bench.tpch.TpchGenerator;
import dev.pintail.bench.tpch.TpchQueries;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;

/** TPC-H at scale 1. */
final class Tpch {
  private Tpch() {}

  static List<Row> answers(Bench bench) throws IOException, SQLException {
    TpchData data = data(bench);
    TpchQueries queries = TpchQueries.read();
    LakeAddress address = bench.newLake(Catalog.POSTGRES);
    try (Worker<Database> worker =
        bench
            .launcher()
            .start(Contender.PINTAIL, () -> Database.open(Contender.PINTAIL, address))) {
      worker.run(lake -> TpchCheck.run(lake, data, queries));
    }
    return List.of(
        Row.ofPintail(
            "TPC-H scale %s: queries right before and after changes and compaction"
                .formatted(scale(bench)),
            Unit.COUNT,
            queries.queries().size()));
  }

  static List<Row> time(Bench bench) throws IOException, SQLException {
    TpchData data = data(bench);
    TpchQueries queries = TpchQueries.read();
    Answers expected = plainAnswers(data, queries);
    AtomicReference<Answers> latest = new AtomicReference<>();
    Script script =
        Script.timing((database, n) -> latest.set(queries.run(database)))
            .withSetUp(
                (lake, n) -> {
                  data.loadInto(lake);
                  // The smallest table is inlined, and the floor needs it in a file.
                  lake.execute("CALL ducklake_flush_inlined_data('lake')");
                })
            .beforeEach(
                (database, n) -> {
                  // Not part of the set-up, which the floor skips.
                  if (n == 1) {
                    queries.createViews(database);
                  }
                })
            .afterEach(
                (database, n) ->
                    expected.expect("in pass " + n, Objects.requireNonNull(latest.get())));
    List<Timing> timings = bench.race().run(bench.entriesWithFloor(script, data.tables()));
    return List.of(
        Row.of("TPC-H scale %s, total".formatted(scale(bench)), timings)
            .atMostTimes(Bulk.LEVEL, Contender.REFERENCE)
            .atMostTimes(Bulk.LEVEL, Contender.FLOOR));
  }

  private static Answers plainAnswers(TpchData data, TpchQueries queries) throws SQLException {
    try (Database engine = Database.bareEngine()) {
      for (String table : data.tables()) {
        engine.execute("CREATE VIEW " + table + " AS " + data.source(table));
      }
      queries.createViews(engine);
      return queries.run(engine);
    }
  }

  static String scale(Bench bench) {
    return bench.size("1", "0.01");
  }

  static TpchData data(Bench bench) throws IOException, SQLException {
    return TpchGenerator.fill(
        bench.launcher().home().resolve("target/tpch-" + scale(bench)),
        Double.parseDouble(scale(bench)));
  }
}
