package dev.pintail.bench.workload;

import dev.pintail.bench.harness.Bench;
import dev.pintail.bench.harness.Catalog;
import dev.pintail.bench.harness.Contender;
import dev.pintail.bench.harness.Database;
import dev.pintail.bench.harness.Script;
import dev.pintail.bench.harness.Timing;
import dev.pintail.bench.report.Row;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;

/** A table of many small files, one for each partition. */
final class ManyFiles {
  private static final long ROWS_PER_FILE = 20;
  private static final long FILES_PER_INSERT = 5000;

  private ManyFiles() {}

  static List<Row> partitionedInsert(Bench bench) throws IOException {
    long files = bench.size(5000, 20);
    Script script =
        Script.timing((lake, n) -> insert(lake, 0, files))
            .beforeEach((lake, n) -> create(lake))
            .afterEach(
                (lake, n) -> {
                  long rows = files * ROWS_PER_FILE;
                  lake.expect(
                      "SELECT count(DISTINCT part), sum(id) FROM readings",
                      files,
                      rows * (rows - 1) / 2);
                  lake.expectFiles("readings", files);
                  lake.execute("DROP TABLE readings");
                });
    return List.of(
        Row.of(
                String.format(Locale.ROOT, "One INSERT into %,d partitions", files),
                bench.race().shortened().run(bench.entries(script)))
            .timesAsFast(3));
  }

  static List<Row> pointQuery(Bench bench) throws IOException {
    long files = bench.size(5000, 20);
    return List.of(
        Row.of(
                String.format(Locale.ROOT, "Point query, %,d files", files),
                bench.race().run(bench.entries(pointQueries(files))))
            .timesAsFast(3));
  }

  static List<Row> pointQueryGrowth(Bench bench) throws IOException {
    long few = bench.size(5000, 5);
    long many = 20 * few;
    List<Timing> timings =
        bench
            .race()
            .run(
                List.of(
                    pointQueries(few).on(Contender.PINTAIL, bench.newLake(Catalog.POSTGRES)),
                    pointQueries(many).on(Contender.PINTAIL, bench.newLake(Catalog.POSTGRES))));
    return List.of(
        Row.of(
            String.format(Locale.ROOT, "Point query, %,d files, as the baseline", few),
            timings.subList(0, 1)),
        Row.of(String.format(Locale.ROOT, "Point query, %,d files", many), timings.subList(1, 2))
            .atMostTimes(2, "the baseline", timings.get(0).millis()));
  }

  /** Each query asks for a row of another file, which only the statistics can find. */
  private static Script pointQueries(long files) {
    return Script.timing(
            (lake, n) -> {
              long id = n * 104_729 % (files * ROWS_PER_FILE);
              lake.expect("SELECT reading FROM readings WHERE id = " + id, id * 7 % 1000);
            })
        .withSetUp(
            (lake, n) -> {
              create(lake);
              for (long first = 0; first < files; first += FILES_PER_INSERT) {
                insert(lake, first, Math.min(files, first + FILES_PER_INSERT));
              }
              lake.expectFiles("readings", files);
            });
  }

  private static void create(Database lake) throws SQLException {
    lake.execute(
        "CREATE TABLE readings (id BIGINT, part INTEGER, reading BIGINT)",
        "ALTER TABLE readings SET PARTITIONED BY (part)");
  }

  private static void insert(Database lake, long firstPart, long endPart) throws SQLException {
    lake.execute(
        "INSERT INTO readings SELECT i, i // %s, i * 7 %% 1000 FROM range(%s, %s) r(i)"
            .formatted(ROWS_PER_FILE, firstPart * ROWS_PER_FILE, endPart * ROWS_PER_FILE));
  }
}
