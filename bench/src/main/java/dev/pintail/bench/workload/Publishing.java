package dev.pintail.bench.workload;

import dev.pintail.bench.harness.Bench;
import dev.pintail.bench.harness.Catalog;
import dev.pintail.bench.harness.Checks;
import dev.pintail.bench.harness.Contender;
import dev.pintail.bench.harness.Database;
import dev.pintail.bench.harness.LakeAddress;
import dev.pintail.bench.harness.Timing;
import dev.pintail.bench.harness.Worker;
import dev.pintail.bench.report.Row;
import dev.pintail.bench.report.Unit;
import dev.pintail.testkit.TestS3;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Shows another engine TPC-H's lineitem in S3 after its even order keys were deleted: by
 * publishing, or by rewriting until the folder holds nothing but the live rows.
 */
final class Publishing {
  private static final List<String> FORMATS = List.of("delta", "iceberg");
  private static final String FILES =
      "SELECT data_file FROM ducklake_list_files('lake', 'lineitem')";
  private static final String TOTALS = "SELECT count(*), sum(l_orderkey) FROM ";

  /** One new lake. Each timed step has a session of its own, with nothing cached. */
  private record Round(LakeAddress lake, String secret, String source, String scratch)
      implements Serializable {
    /** The milliseconds of each format, and then those of the rewrite. */
    List<Double> run() throws IOException, SQLException {
      List<List<String>> files;
      List<Long> odd;
      try (Database database = open()) {
        database.execute("CREATE TABLE lineitem AS " + source);
        for (String format : FORMATS) {
          database.execute(call("publish", format));
        }
        database.execute("DELETE FROM lineitem WHERE l_orderkey % 2 = 0");
        files = database.rows(FILES);
        odd = database.numbers(TOTALS + "(" + source + ") WHERE l_orderkey % 2 = 1");
      }
      List<Double> millis = new ArrayList<>();
      for (String format : FORMATS) {
        millis.add(time(call("publish", format)));
      }
      try (Database database = open()) {
        Checks.expect("the data files", files, database.rows(FILES));
        database.execute(
            "ATTACH %s AS back"
                .formatted(Database.literal("ducklake:sqlite:" + scratch + "/back.db")));
        for (String format : FORMATS) {
          List<String> published = database.rows(call("publish", format)).get(0);
          Checks.expect("the copies", "0", published.get(published.size() - 1));
          database.execute(
              "CALL ducklake_import('back', %s, table_name => '%s', history => false)"
                  .formatted(Database.literal(published.get(0)), format));
          Checks.expect(format, odd, database.numbers(TOTALS + "back." + format));
          database.execute(call("unpublish", format));
        }
      }
      millis.add(
          time(
              "CALL ducklake_rewrite_data_files('lake', delete_threshold => 0)",
              "CALL ducklake_expire_snapshots('lake', older_than => now())",
              "CALL ducklake_cleanup_old_files('lake', cleanup_all => true)"));
      try (Database database = open()) {
        Checks.expect("the rewritten rows", odd, database.numbers(TOTALS + "lineitem"));
        database.expect("SELECT delete_file_count FROM lake.table_info()", 0);
        // The server holds its files in memory.
        database.execute(
            "DROP TABLE lineitem",
            "CALL ducklake_expire_snapshots('lake', older_than => now())",
            "CALL ducklake_cleanup_old_files('lake', cleanup_all => true)");
      }
      return millis;
    }

    private static String call(String function, String format) {
      return "CALL ducklake_%s('lake', 'lineitem', format => '%s')".formatted(function, format);
    }

    private double time(String... statements) throws IOException, SQLException {
      try (Database database = open()) {
        long start = System.nanoTime();
        database.execute(statements);
        return (System.nanoTime() - start) / 1e6;
      }
    }

    private Database open() throws IOException, SQLException {
      System.setProperty(
          "pintail.cache.dir", Files.createTempDirectory(Path.of(scratch), "cache").toString());
      Database database = new Database(DriverManager.getConnection("jdbc:pintail:"));
      database.execute(secret, lake.attachStatement(), "USE lake");
      return database;
    }
  }

  private Publishing() {}

  static List<Row> run(Bench bench) throws IOException, SQLException {
    String source = Tpch.data(bench).source("lineitem");
    TestS3 s3 = TestS3.shared();
    List<List<Double>> rounds = new ArrayList<>();
    try (Worker<Database> worker =
        bench.launcher().start(Contender.PINTAIL, Database::bareEngine)) {
      for (int i = 0; i < bench.size(3, 1); i++) {
        LakeAddress local = bench.newLake(Catalog.POSTGRES);
        Round round =
            new Round(
                new LakeAddress(
                    local.catalog(), local.location(), local.catalogUrl(), s3.newBucket()),
                TestS3.createSecretSql(s3.port()),
                source,
                bench.newFolder().toString());
        rounds.add(worker.call(unused -> round.run()));
      }
    }
    IntFunction<Double> median =
        step -> Timing.median(rounds.stream().map(millis -> millis.get(step)).toList());
    double rewrite = median.apply(FORMATS.size());
    String after = "lineitem at scale %s in S3, half deleted: ".formatted(Tpch.scale(bench));
    return Stream.concat(
            IntStream.range(0, FORMATS.size())
                .mapToObj(
                    i ->
                        Row.ofPintail(
                                after + "publish as " + FORMATS.get(i),
                                Unit.MILLISECONDS,
                                median.apply(i))
                            .atMostTimes(1, "the rewrite", rewrite)),
            Stream.of(
                Row.ofPintail(after + "rewrite, expire and clean up", Unit.MILLISECONDS, rewrite)))
        .toList();
  }
}
