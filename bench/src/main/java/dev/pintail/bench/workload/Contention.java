package dev.pintail.bench.workload;

import dev.pintail.bench.commit.Repeaters;
import dev.pintail.bench.harness.Bench;
import dev.pintail.bench.harness.Catalog;
import dev.pintail.bench.harness.Timing;
import dev.pintail.bench.report.Row;
import dev.pintail.bench.report.Unit;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** What a writer of the same table costs a statement, and what a statement costs other writers. */
final class Contention {
  private static final Duration STREAM_INTERVAL = Duration.ofMillis(5);
  private static final String ROWS =
      "SELECT range AS id, range %% 97 AS kind, 0 AS n, 'name ' || range AS name FROM range(%s,"
          + " %s)";

  private Contention() {}

  static List<Row> run(Bench bench, Catalog catalog) throws IOException {
    List<Row> rows = new ArrayList<>(besideAppends(bench, catalog));
    rows.addAll(Updaters.ownRows(bench, catalog));
    rows.addAll(Updaters.oneRow(bench, catalog));
    rows.addAll(besideUpdater(bench, catalog));
    rows.addAll(secondDelete(bench, catalog));
    return rows;
  }

  /** Every statement takes rows of a file of its own, which has deletes already. */
  private static List<Row> besideAppends(Bench bench, Catalog catalog) throws IOException {
    int rounds = bench.size(13, 1);
    int warmUps = bench.size(3, 0);
    int files = 6 * (warmUps + rounds);
    long fileRows = bench.size(100_000, 1_000);
    long size = files * fileRows;
    Repeaters.Work append =
        (writer, n) -> List.of("INSERT INTO t VALUES (%s, 0, 0, 'new')".formatted(size + n));
    Map<String, String> statements = new LinkedHashMap<>();
    statements.put("UPDATE", "UPDATE t SET n = 1 WHERE id >= %s AND id < %s");
    statements.put("DELETE", "DELETE FROM t WHERE id >= %s AND id < %s");
    statements.put(
        "MERGE",
        "MERGE INTO t USING range(%s, %s) s(id) ON t.id = s.id WHEN MATCHED THEN UPDATE SET n = 1");
    List<Row> rows = new ArrayList<>();
    try (Bystander lake = new Bystander(bench, catalog)) {
      createFiles(lake, size, files);
      lake.execute("DELETE FROM t WHERE id % 100 = 0");
      lake.runRival(append, Duration.ZERO, Duration.ofMillis(bench.size(3000, 50)));
      long offset = 0;
      long updated = 0;
      long deleted = size / 100;
      for (long count : List.of(100L, fileRows * 2 / 5)) {
        long next = offset;
        offset += count;
        for (Map.Entry<String, String> statement : statements.entrySet()) {
          lake.execute("CALL ducklake_flush_inlined_data('lake')");
          List<Double> alone = new ArrayList<>();
          List<Double> beside = new ArrayList<>();
          for (int round = 0; round < warmUps + rounds; round++) {
            alone.add(lake.millisOf(statement.getValue().formatted(next, next + count)));
            next += fileRows;
            lake.startRival(append, STREAM_INTERVAL);
            beside.add(lake.millisOf(statement.getValue().formatted(next, next + count)));
            lake.stopRival();
            next += fileRows;
          }
          alone.subList(0, warmUps).clear();
          beside.subList(0, warmUps).clear();
          long changed = 2L * (warmUps + rounds) * count / 100 * 99;
          deleted += statement.getKey().equals("DELETE") ? changed : 0;
          updated += statement.getKey().equals("DELETE") ? 0 : changed;
          String name =
              String.format(
                  Locale.ROOT,
                  "%s of %,d old rows beside 200 appends/s",
                  statement.getKey(),
                  count);
          rows.add(compared(name, catalog, beside, alone, 1.5));
        }
      }
      lake.expect("SELECT count(*), sum(n) FROM t", size - deleted + lake.rivalCommits(), updated);
      rows.add(lake.failures("Changes beside appends, " + catalog.title()));
    }
    return rows;
  }

  /** The updater changes the very rows that are being moved. */
  private static List<Row> besideUpdater(Bench bench, Catalog catalog) throws IOException {
    long size = bench.size(4_000_000, 4_000);
    long inlined = bench.size(50_000, 500);

    List<Row> rows = new ArrayList<>();
    try (Bystander lake = new Bystander(bench, catalog)) {
      for (String step : List.of("Flush", "Rewrite", "Merge")) {
        long count = step.equals("Flush") ? inlined : size;
        int warmUps = step.equals("Flush") ? bench.size(5, 0) : 0;
        int rounds = warmUps + bench.size(9, 1);
        // Ids that end in 0 are deleted before a rewrite.
        Repeaters.Work update =
            (writer, n) ->
                List.of("UPDATE t SET n = n + 1 WHERE id = " + (n * 7_919_330 + 1) % count);
        List<Double> alone = new ArrayList<>();
        List<Double> beside = new ArrayList<>();
        for (int round = 0; round <= 2 * rounds; round++) {
          String call = prepare(lake, step, count, bench.size(100, 4));
          long before = lake.rivalCommits();
          // The updater reads the new table's layout, and the step has a history to keep either
          // way.
          lake.runRival(update, Duration.ofSeconds(1), Duration.ofMillis(20));
          if (round == 0) {
            // Until the updater's code is compiled, the compiler takes a core too.
            lake.runRival(update, Duration.ZERO, Duration.ofMillis(bench.size(8000, 50)));
            lake.startRival(update, Duration.ZERO);
            lake.execute(call);
            lake.stopRival();
          } else if (round % 2 == 1) {
            alone.add(lake.millisOf(call));
          } else {

            lake.startRival(update, Duration.ZERO);
            beside.add(lake.millisOf(call));
            lake.stopRival();
          }
          long left = step.equals("Rewrite") ? count / 10 * 9 : count;
          lake.expect("SELECT count(*), sum(n) FROM t", left, lake.rivalCommits() - before);
        }
        alone.subList(0, warmUps).clear();
        beside.subList(0, warmUps).clear();
        String name = String.format(Locale.ROOT, "%s of %,d rows beside an updater", step, count);
        rows.add(compared(name, catalog, beside, alone, 2));
      }
      rows.add(lake.failures("Maintenance beside an updater, " + catalog.title()));
    }
    return rows;
  }

  /** Makes a table that needs the step, and gives the call that takes it. */
  private static String prepare(Bystander lake, String step, long rows, int files)
      throws IOException {
    if (step.equals("Flush")) {
      lake.execute(
          "SET ducklake_default_data_inlining_row_limit = " + rows,
          "CREATE OR REPLACE TABLE t AS " + ROWS.formatted(0, rows),
          "RESET ducklake_default_data_inlining_row_limit");
      // Asking the table would cache its rows, and reading them is half of a flush.
      lake.expect(
          "SELECT count(*) FROM __ducklake_metadata_lake.ducklake_data_file WHERE end_snapshot IS"
              + " NULL",
          0);
      return "CALL ducklake_flush_inlined_data('lake')";
    }
    createFiles(lake, rows, step.equals("Merge") ? files : 2);
    if (step.equals("Merge")) {
      return "CALL ducklake_merge_adjacent_files('lake', 't')";
    }
    lake.execute("DELETE FROM t WHERE id % 10 = 0");
    return "CALL ducklake_rewrite_data_files('lake', 't', delete_threshold => 0.05)";
  }

  private static List<Row> secondDelete(Bench bench, Catalog catalog) throws IOException {
    int files = bench.size(300, 4);
    long size = files * 10_000L;
    Repeaters.Work insert = (writer, n) -> List.of("INSERT INTO other VALUES (%s)".formatted(n));
    String name = "Second DELETE over %s files".formatted(files);
    try (Bystander lake = new Bystander(bench, catalog)) {
      createFiles(lake, size, files);
      lake.execute("CREATE TABLE other (id BIGINT)", "DELETE FROM t WHERE id % 20 = 0");
      Duration period = Duration.ofMillis(bench.size(3000, 50));
      lake.runRival(insert, Duration.ZERO, period);
      double usual = lake.runRival(insert, STREAM_INTERVAL, period).slowestMillis();
      List<Double> alone = List.of(lake.millisOf("DELETE FROM t WHERE id % 20 = 1"));
      lake.startRival(insert, STREAM_INTERVAL);
      List<Double> beside = List.of(lake.millisOf("DELETE FROM t WHERE id % 20 = 2"));
      double slowest = lake.stopRival().slowestMillis();
      lake.expect("SELECT count(*) FROM t", size / 20 * 17);
      lake.expect("SELECT count(*) FROM other", lake.rivalCommits());
      String waiting = "%s, %s: another writer's slowest insert".formatted(name, catalog.title());
      return List.of(
          compared(name + " beside 200 appends/s", catalog, beside, alone, 1.5),
          Row.ofPintail(waiting, Unit.MILLISECONDS, slowest).atMost(usual + 100),
          lake.failures(name + ", " + catalog.title()));
    }
  }

  private static void createFiles(Bystander lake, long rows, int files) throws IOException {
    List<String> statements = new ArrayList<>();
    statements.add("BEGIN");
    statements.add("CREATE OR REPLACE TABLE t AS " + ROWS.formatted(0, 0));
    for (long first = 0; first < rows; first += rows / files) {
      statements.add("INSERT INTO t " + ROWS.formatted(first, first + rows / files));
    }
    statements.add("COMMIT");
    lake.execute(statements.toArray(String[]::new));
  }

  private static Row compared(
      String name, Catalog catalog, List<Double> beside, List<Double> alone, double factor) {
    return Row.ofPintail(name + ", " + catalog.title(), Unit.MILLISECONDS, Timing.median(beside))
        .atMostTimes(factor, "its time alone", Timing.median(alone));
  }
}
