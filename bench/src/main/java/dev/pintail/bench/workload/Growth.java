package dev.pintail.bench.workload;

import dev.pintail.bench.harness.Bench;
import dev.pintail.bench.harness.Catalog;
import dev.pintail.bench.harness.Checks;
import dev.pintail.bench.harness.Contender;
import dev.pintail.bench.harness.Database;
import dev.pintail.bench.harness.LakeAddress;
import dev.pintail.bench.harness.Loop;
import dev.pintail.bench.harness.Script;
import dev.pintail.bench.harness.Timing;
import dev.pintail.bench.harness.Worker;
import dev.pintail.bench.report.Row;
import dev.pintail.bench.report.Unit;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** Pintail's cost at a usual size and at ten times that. */
final class Growth {
  private static final int FACTOR = 10;

  /** Measures some named steps at one size. */
  private interface Steps {
    Map<String, Timing> measure(Bench bench, long size) throws IOException;
  }

  private Growth() {}

  static List<Row> tables(Bench bench) throws IOException {
    return compare(bench, bench.size(100, 2), "tables", Growth::tableSteps);
  }

  static List<Row> files(Bench bench) throws IOException {
    return compare(bench, bench.size(5000, 5), "files", Growth::fileSteps);
  }

  static List<Row> inlinedRows(Bench bench) throws IOException {
    return compare(bench, bench.size(10_000, 20), "inlined rows", Growth::inlinedSteps);
  }

  static List<Row> rows(Bench bench) throws IOException {
    return compare(bench, bench.size(10_000_000, 5000), "rows", Growth::rowSteps);
  }

  private static List<Row> compare(Bench bench, long usual, String things, Steps steps)
      throws IOException {
    Map<String, Timing> small = steps.measure(bench, usual);
    Map<String, Timing> large = steps.measure(bench, FACTOR * usual);
    List<Row> rows = new ArrayList<>();
    small.forEach(
        (step, before) -> {
          Timing after = Objects.requireNonNull(large.get(step));
          String smallName = String.format(Locale.ROOT, "%s, %,d %s", step, usual, things);
          String largeName = String.format(Locale.ROOT, "%s, %,d %s", step, FACTOR * usual, things);
          rows.add(Row.of(smallName, List.of(before)));
          rows.add(
              Row.of(largeName, List.of(after))
                  .atMostTimes(FACTOR, "the smaller", before.millis()));
          rows.add(
              Row.ofPintail(smallName + ": peak memory", Unit.MEGABYTES, before.peakMegabytes()));
          rows.add(
              Row.ofPintail(largeName + ": peak memory", Unit.MEGABYTES, after.peakMegabytes())
                  .atMostTimes(FACTOR, "the smaller", before.peakMegabytes()));
        });
    return rows;
  }

  private static Map<String, Timing> tableSteps(Bench bench, long tables) throws IOException {
    LakeAddress address = bench.newLake(Catalog.POSTGRES);
    once(
        bench,
        address,
        Script.timing(
            (lake, n) -> {
              for (long table = 0; table < tables; table++) {
                lake.execute(
                    "CREATE TABLE t%s AS SELECT i AS id, i + %s AS reading FROM range(100) r(i)"
                        .formatted(table, table));
              }
            }));
    Script.Step query =
        (lake, n) ->
            lake.expect(
                "SELECT reading FROM lake.t%s WHERE id = %s".formatted(n % tables, n % 100),
                n % 100 + n % tables);
    // With a query, so that an attach gains nothing by putting its work off.
    Script attach =
        Script.timing(
                (lake, n) -> {
                  lake.execute(address.attachStatement());
                  query.run(lake, n);
                })
            .beforeEach((lake, n) -> lake.execute("USE memory", "DETACH lake"));
    Script create =
        Script.timing((lake, n) -> lake.execute("CREATE TABLE extra (id BIGINT, reading BIGINT)"))
            .afterEach(
                (lake, n) -> {
                  lake.expect("SELECT count(*) FROM extra", 0);
                  lake.execute("DROP TABLE extra");
                });
    Map<String, Timing> steps = new LinkedHashMap<>();
    steps.put("Attach and first query", repeatedly(bench, address, attach));
    steps.put("Point query", repeatedly(bench, address, Script.timing(query)));
    steps.put("CREATE TABLE", repeatedly(bench, address, create));
    return steps;
  }

  private static Map<String, Timing> fileSteps(Bench bench, long files) throws IOException {
    LakeAddress address = bench.newLake(Catalog.POSTGRES);
    Path folder = Files.createDirectory(Path.of(address.dataPath(), "incoming"));
    long rows = 20 * files;
    writeSmallFiles(folder, files);
    String glob = Database.literal(folder + "/*.parquet");
    Script.Step checkRows =
        (lake, n) ->
            lake.expect("SELECT count(*), sum(id) FROM readings", rows, rows * (rows - 1) / 2);
    Map<String, Timing> steps = new LinkedHashMap<>();
    steps.put(
        "Register",
        once(
            bench,
            address,
            Script.timing(
                    (lake, n) ->
                        lake.execute(
                            "CALL ducklake_add_data_files('lake', 'readings', " + glob + ")"))
                .withSetUp(
                    (lake, n) -> lake.execute("CREATE TABLE readings (id BIGINT, reading BIGINT)"))
                .atEnd((lake, n) -> lake.expectFiles("readings", files))));
    steps.put(
        "Compact",
        once(
            bench,
            address,
            Script.timing((lake, n) -> lake.execute("CALL ducklake_merge_adjacent_files('lake')"))
                .atEnd(
                    (lake, n) -> {
                      checkRows.run(lake, n);
                      lake.expect(
                          "SELECT (count(*) * 5 <= %s)::INTEGER FROM ducklake_list_files('lake', 'readings')"
                              .formatted(files),
                          1);
                    })));
    steps.put(
        "Expire and clean up",
        once(
            bench,
            address,
            Script.timing(
                    (lake, n) ->
                        lake.execute(
                            "CALL ducklake_expire_snapshots('lake', older_than => now())",
                            "CALL ducklake_cleanup_old_files('lake', cleanup_all => true)"))
                .atEnd(
                    (lake, n) -> {
                      checkRows.run(lake, n);
                      lake.expect("SELECT count(*) FROM ducklake_snapshots('lake')", 1);
                    })));
    try (Stream<Path> left = Files.list(folder)) {
      Checks.expect("the small files left after cleanup", 0L, left.count());
    }
    return steps;
  }

  private static void writeSmallFiles(Path folder, long files) throws IOException {
    try (Database engine = Database.bareEngine()) {
      for (long file = 0; file < files; file++) {
        engine.execute(
            "COPY (SELECT i AS id, i %% 1000 AS reading FROM range(%s, %s) r(i)) TO %s"
                .formatted(
                    20 * file,
                    20 * (file + 1),
                    Database.literal(folder.resolve(file + ".parquet").toString())));
      }
    } catch (SQLException e) {
      throw new IOException(e);
    }
  }

  private static Map<String, Timing> inlinedSteps(Bench bench, long rows) throws IOException {
    LakeAddress address = bench.newLake(Catalog.POSTGRES);
    long total = Sales.totalAmount(rows);
    once(
        bench,
        address,
        Script.timing(
            (lake, n) -> {
              lake.execute(
                  "CREATE TABLE sales AS " + Sales.rows(0, 1),
                  "CALL lake.set_option('data_inlining_row_limit', %s)".formatted(rows),
                  "INSERT INTO sales " + Sales.rows(rows, 1));
              lake.expectFiles("sales", 0);
            }));
    Map<String, Timing> steps = new LinkedHashMap<>();
    steps.put(
        "Read",
        repeatedly(bench, address, Script.timing((lake, n) -> fetchAll(lake, rows, total))));
    steps.put(
        "Flush",
        once(
            bench,
            address,
            Script.timing(
                    (lake, n) ->
                        lake.expect(
                            "SELECT sum(rows_flushed) FROM ducklake_flush_inlined_data('lake')",
                            rows))
                .atEnd((lake, n) -> lake.expect(Sales.TOTALS, rows, total))));
    return steps;
  }

  private static Map<String, Timing> rowSteps(Bench bench, long rows) throws IOException {
    LakeAddress address = bench.newLake(Catalog.POSTGRES);
    long total = Sales.totalAmount(rows);
    Map<String, Timing> steps = new LinkedHashMap<>();
    steps.put("Load", once(bench, address, Script.timing((lake, n) -> Sales.load(lake, rows))));
    steps.put(
        "Return", once(bench, address, Script.timing((lake, n) -> fetchAll(lake, rows, total))));
    return steps;
  }

  private static void fetchAll(Database lake, long rows, long total) throws SQLException {
    long count = 0;
    long sum = 0;
    try (Statement statement = lake.connection().createStatement();
        ResultSet result = statement.executeQuery("SELECT * FROM sales")) {
      while (result.next()) {
        count++;
        sum += result.getLong(3);
      }
    }
    Checks.expect("the rows returned", List.of(rows, total), List.of(count, sum));
  }

  private static Timing repeatedly(Bench bench, LakeAddress lake, Script script)
      throws IOException {
    return bench.race().run(List.of(script.on(Contender.PINTAIL, lake))).get(0);
  }

  /** For a step that cannot be repeated. It gets a new JVM, so that the peak memory is its own. */
  private static Timing once(Bench bench, LakeAddress lake, Script script) throws IOException {
    try (Worker<Loop> worker =
        bench
            .launcher()
            .withHeap("512m")
            .start(Contender.PINTAIL, script.on(Contender.PINTAIL, lake).loop())) {
      Timing timing =
          new Timing(
              Contender.PINTAIL, worker.call(loop -> loop.meanMillis(1)), worker.peakMegabytes());
      worker.run(Loop::verify);
      return timing;
    }
  }
}
