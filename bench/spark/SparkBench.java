import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Gives the same statements to each table format in turn, and prints the median times. */
public final class SparkBench {
  private static final String ROWS =
      """
      SELECT id, int(pmod(hash(id), 100000)) AS customer, concat('region-', pmod(hash(id, 1), 20)) AS region,
        pmod(hash(id, 2), 1000000) / 100D + %d AS amount, date_add(DATE '2024-01-01', pmod(hash(id, 3), 365)) AS day,
        concat('order ', hex(xxhash64(id))) AS note
      FROM range(%d, %d, %d, 2)
      """;
  private static final String SCAN =
      "SELECT region, count(*), sum(customer), max(amount), max(day), max(length(note)) FROM %s"
          + " GROUP BY region ORDER BY region";
  private static final int SCANS = 5;
  private static final int INSERTS = 7;

  private enum Step {
    WRITE("Write"),
    SCAN("Scan"),
    MERGE("MERGE of 1%"),
    SCAN_AFTER("Scan after MERGE"),
    INSERT("One-row INSERT");

    final String title;

    Step(String title) {
      this.title = title;
    }
  }

  /** The first is Pintail. Each peer runs on its defaults, and again with deletion vectors. */
  private record Contender(
      String name, String namespace, String clauses, Map<Step, List<Double>> millis) {
    Contender(String name, String namespace, String clauses) {
      this(name, namespace, clauses, new EnumMap<>(Step.class));
    }

    double median(Step step) {
      return millis.get(step).stream().sorted().toList().get(millis.get(step).size() / 2);
    }
  }

  private final List<Contender> known =
      List.of(
          new Contender("Pintail", "lake.main", ""),
          new Contender("Iceberg", "iceberg.main", "USING iceberg"),
          new Contender(
              "Iceberg, vectors",
              "iceberg.main",
              "USING iceberg TBLPROPERTIES ('format-version' = 3, 'write.merge.mode' ="
                  + " 'merge-on-read')"),
          new Contender("Delta", "spark_catalog.default", "USING delta"),
          new Contender(
              "Delta, vectors",
              "spark_catalog.default",
              "USING delta TBLPROPERTIES ('delta.enableDeletionVectors' = true)"));
  private final List<Contender> contenders;
  private final SparkSession spark;
  private int tables;

  private SparkBench(String folder, String peers) {
    contenders =
        known.stream()
            .filter(each -> each.equals(known.get(0)) || each.name.matches(peers))
            .toList();
    spark =
        SparkSession.builder()
            .master("local[2]")
            .config("spark.log.level", "ERROR")
            .config("spark.ui.enabled", false)
            .config("spark.sql.shuffle.partitions", 2)
            .config("spark.databricks.delta.snapshotPartitions", 2)
            .config("spark.sql.warehouse.dir", folder + "/delta")
            .config(
                "spark.sql.extensions",
                "org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions,io.delta.sql.DeltaSparkSessionExtension")
            .config(
                "spark.sql.catalog.spark_catalog",
                "org.apache.spark.sql.delta.catalog.DeltaCatalog")
            .config("spark.sql.catalog.iceberg", "org.apache.iceberg.spark.SparkCatalog")
            .config("spark.sql.catalog.iceberg.type", "hadoop")
            .config("spark.sql.catalog.iceberg.warehouse", folder + "/iceberg")
            .config("spark.sql.catalog.lake", "dev.pintail.spark.PintailCatalog")
            .config("spark.sql.catalog.lake.metadata-path", "sqlite:" + folder + "/lake.db")
            .getOrCreate();
  }

  public static void main(String[] arguments) {
    SparkBench bench = new SparkBench(arguments[0], arguments[3]);
    long rows = Long.parseLong(arguments[1]);
    bench.round(rows / 5, 0);
    bench.contenders.forEach(contender -> contender.millis.clear());
    for (int round = 0; round < Integer.parseInt(arguments[2]); round++) {
      bench.round(rows, round);
    }
    bench.print();
    bench.spark.stop();
  }

  /**
   * The contenders take turns at each statement, as a shared machine's speed drifts within seconds.
   * Another goes first in each round.
   */
  private void round(long rows, int number) {
    List<Contender> order = new ArrayList<>(contenders);
    Collections.rotate(order, number);
    Map<String, String> tableOf = new HashMap<>();
    for (Contender contender : order) {
      String table = contender.namespace + ".t" + tables++;
      tableOf.put(contender.name, table);
      System.gc();
      time(
          contender,
          Step.WRITE,
          "CREATE TABLE %s %s AS %s"
              .formatted(table, contender.clauses, ROWS.formatted(0, 0, rows, 1)));
    }
    takeTurns(order, tableOf, Step.SCAN, SCANS, SCAN);
    // Nine in ten of these rows are spread over the table, and the rest are new.
    takeTurns(
        order,
        tableOf,
        Step.MERGE,
        1,
        "MERGE INTO %s t USING ("
            + ROWS.formatted(10_000, 0, rows * 111 / 100, 111)
            + ") s ON t.id = s.id WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *");
    takeTurns(order, tableOf, Step.SCAN_AFTER, SCANS, SCAN);
    takeTurns(
        order,
        tableOf,
        Step.INSERT,
        INSERTS,
        "INSERT INTO %s VALUES (-1, 1, 'region-1', 1.5, DATE '2024-01-01', 'one')");
    Map<String, List<Row>> answers = new HashMap<>();
    for (Contender contender : order) {
      requireSame(
          answers,
          "the last count",
          contender,
          spark.sql("SELECT count(*) FROM " + tableOf.get(contender.name)).collectAsList());
    }
  }

  private void takeTurns(
      List<Contender> order, Map<String, String> tableOf, Step step, int times, String sql) {
    Map<String, List<Row>> answers = new HashMap<>();
    System.gc();
    for (int i = 0; i < times; i++) {
      for (Contender contender : order) {
        List<Row> answer = time(contender, step, sql.formatted(tableOf.get(contender.name)));
        // Of a change, each format reports something else.
        if (sql.startsWith("SELECT")) {
          requireSame(answers, step.title, contender, answer);
        }
      }
    }
  }

  private static void requireSame(
      Map<String, List<Row>> answers, String question, Contender contender, List<Row> answer) {
    if (!answers.computeIfAbsent(question, unused -> answer).equals(answer)) {
      throw new IllegalStateException(
          "%s differs from the others in %s".formatted(contender.name, question));
    }
  }

  private List<Row> time(Contender contender, Step step, String sql) {
    long start = System.nanoTime();
    List<Row> rows = spark.sql(sql).collectAsList();
    double millis = (System.nanoTime() - start) / 1e6;
    contender.millis.computeIfAbsent(step, unused -> new ArrayList<>()).add(millis);
    System.err.printf(Locale.ROOT, "%s, %s: %.0f ms%n", contender.name, step.title, millis);
    return rows;
  }

  private void print() {
    System.out.print("| ms |");
    contenders.forEach(contender -> System.out.printf(" %s |", contender.name));
    System.out.printf(" Pintail / fastest peer |%n|---|%s%n", "--:|".repeat(contenders.size() + 1));
    for (Step step : Step.values()) {
      System.out.printf("| %s |", step.title);
      contenders.forEach(
          contender -> System.out.printf(Locale.ROOT, " %,.0f |", contender.median(step)));
      double fastest =
          contenders.stream().skip(1).mapToDouble(peer -> peer.median(step)).min().orElseThrow();
      System.out.printf(Locale.ROOT, " %.2f |%n", contenders.get(0).median(step) / fastest);
    }
  }
}
