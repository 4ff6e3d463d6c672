package dev.pintail.spark;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pintail.model.Type;
import dev.pintail.model.value.ValueText;
import dev.pintail.spark.internal.types.SparkTypes;
import dev.pintail.spark.internal.types.SparkValues;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/**
 * Gives each test a new lake, as the catalog {@code lake} of a Spark session and of the embedded
 * engine.
 */
abstract class SparkOnLake {
  /** One context serves all tests. Their tables are too small to repay generated code. */
  private static final SparkSession ROOT =
      SparkSession.builder()
          .master("local[2,2]")
          .config("spark.ui.enabled", false)
          .config("spark.driver.host", "127.0.0.1")
          .config("spark.driver.bindAddress", "127.0.0.1")
          .config("spark.serializer", "org.apache.spark.serializer.KryoSerializer")
          .config("spark.sql.shuffle.partitions", 2)
          .config("spark.sql.session.timeZone", "UTC")
          .config("spark.sql.warehouse.dir", "target/warehouse")
          .config("spark.sql.artifact.isolation.enabled", false)
          .config("spark.sql.codegen.wholeStage", false)
          .getOrCreate();

  @TempDir Path directory;
  String location;
  SparkSession session;
  private Connection embedded;

  @BeforeEach
  void openLake() {
    location = "sqlite:" + directory.resolve("lake.sqlite");
    session = newSession(Map.of());
  }

  @AfterEach
  void closeLake() throws SQLException {
    if (embedded != null) {
      embedded.close();
    }
  }

  SparkSession newSession(Map<String, String> catalogOptions) {
    SparkSession created = ROOT.newSession();
    created.conf().set("spark.sql.catalog.lake", PintailCatalog.class.getName());
    created.conf().set("spark.sql.catalog.lake.metadata-path", location);
    created.conf().set("spark.sql.defaultCatalog", "lake");
    catalogOptions.forEach(
        (key, value) -> created.conf().set("spark.sql.catalog.lake." + key, value));
    SparkSession.setActiveSession(created);
    return created;
  }

  /**
   * Runs statements in Spark, and returns the rows of the last, sorted, with a bar between values.
   */
  List<String> spark(String... statements) {
    List<Row> rows = List.of();
    for (String sql : statements) {
      rows = session.sql(sql).collectAsList();
    }
    return rows.stream().map(row -> row.mkString("|")).sorted().toList();
  }

  /** The same in the embedded engine. */
  List<String> embedded(String... statements) {
    try {
      if (embedded == null) {
        embedded = DriverManager.getConnection("jdbc:pintail:");
        embedded("SET TimeZone = 'UTC'", "SET threads = 1", attachSql(), "USE lake");
      }
      List<String> rows = new ArrayList<>();
      for (String sql : statements) {
        try (Statement statement = embedded.createStatement()) {
          rows = statement.execute(sql) ? lines(statement.getResultSet()) : List.of();
        }
      }
      return rows;
    } catch (SQLException e) {
      throw new IllegalStateException(e.getMessage(), e);
    }
  }

  String attachSql() {
    return "ATTACH 'ducklake:%s' AS lake".formatted(location);
  }

  static List<String> lines(ResultSet result) throws SQLException {
    List<String> rows = new ArrayList<>();
    while (result.next()) {
      StringJoiner row = new StringJoiner("|");
      for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
        row.add(result.getString(i));
      }
      rows.add(row.toString());
    }
    return rows.stream().sorted().toList();
  }

  /** Both engines must give these rows for a query that both understand. */
  void assertRows(String query, String... expected) {
    assertThat(spark(query)).as("Spark: %s", query).containsExactlyInAnyOrder(expected);
    assertThat(embedded(query)).as("embedded: %s", query).containsExactlyInAnyOrder(expected);
  }

  /** Every value, row id and snapshot of a table must be the same in both engines. */
  void assertEnginesAgree(String table) {
    assertEnginesAgree(table, snapshot());
  }

  void assertEnginesAgree(String table, long snapshot) {
    Dataset<Row> rows =
        session.sql(
            "SELECT rowid, snapshot_id, * FROM %s VERSION AS OF %d".formatted(table, snapshot));
    assertThat(texts(rows))
        .as("%s at %d", table, snapshot)
        .isEqualTo(
            embedded(
                "SELECT CAST(COLUMNS(*) AS VARCHAR) FROM (SELECT rowid, snapshot_id, * FROM %s AT (VERSION => %d))"
                    .formatted(table, snapshot)));
  }

  void assertFeedsAgree(String schema, String table, long first, long last) {
    Dataset<Row> rows =
        session
            .read()
            .option("startingVersion", first)
            .option("versionAsOf", last)
            .table("%s.%s.changes".formatted(schema, table));
    assertThat(texts(rows))
        .as("changes of %s", table)
        .isEqualTo(
            embedded(
                "SELECT CAST(COLUMNS(*) AS VARCHAR) FROM ducklake_table_changes('lake', '%s', '%s', %d, %d)"
                    .formatted(schema, table, first, last)));
  }

  /** Spark's rows, with each value printed as DuckDB prints it. */
  static List<String> texts(Dataset<Row> rows) {
    List<Type> types =
        Arrays.stream(rows.schema().fields())
            .map(field -> SparkTypes.toLake(field.dataType()))
            .toList();
    return Arrays.stream(rows.queryExecution().executedPlan().executeCollect())
        .map(
            row ->
                IntStream.range(0, types.size())
                    .mapToObj(
                        i ->
                            row.isNullAt(i)
                                ? "null"
                                : ValueText.format(
                                    types.get(i), SparkValues.get(row, i, types.get(i))))
                    .collect(joining("|")))
        .sorted()
        .toList();
  }

  long snapshot() {
    return Long.parseLong(embedded("FROM lake.current_snapshot()").get(0));
  }

  /** Every file below the data path, whether the lake knows it or not. */
  List<Path> storedFiles() {
    Path data = directory.resolve("lake.sqlite.files");
    try (Stream<Path> files = Files.exists(data) ? Files.walk(data) : Stream.empty()) {
      return files.filter(Files::isRegularFile).sorted().toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  void assertRefused(String sql, String cause) {
    assertThatThrownBy(() -> spark(sql)).as(sql).hasMessageContaining(cause);
  }
}
