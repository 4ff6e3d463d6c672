package dev.pintail.sql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.pintail.sql.internal.syntax.ParsedStatement;
import dev.pintail.sql.internal.syntax.Script;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * A statement does to a lake's tables what it does to DuckDB's own, or is refused with the cause.
 */
@Tag("slow")
class StatementDifferenceTest {
  private static final int SEEDS = Integer.getInteger("statements.seeds", 40);
  private static final String FAILS = "-- fails";
  private static final String REFUSED = "-- refused: ";

  /** In the lake, t has a file, a deleted row and inlined rows. */
  private static final String TABLES =
      """
      CREATE TABLE t (id INT, v INT DEFAULT 7, note TEXT DEFAULT 'no' || 'ne');
      INSERT INTO t SELECT range, range * 10, 'n' || range FROM range(12);
      INSERT INTO t VALUES (12, NULL, NULL), (13, 130, 'n13');
      DELETE FROM t WHERE id = 6;
      CREATE TABLE s AS SELECT range::INT AS id, range::INT + 100 AS v FROM range(10, 17);
      CREATE TABLE u AS SELECT range::INT AS id, -range::INT AS w FROM range(12, 24);
      CREATE TABLE n (id INT, l INT[] DEFAULT [1, 2], st STRUCT(a INT, b TEXT) DEFAULT {a: 0, b: 'z'},
        m MAP(TEXT, INT) DEFAULT MAP {'d': 1});
      INSERT INTO n VALUES (1, [], {a: 1, b: 'x'}, MAP {}), (2, NULL, NULL, NULL);
      CREATE SCHEMA other;
      CREATE TABLE other.t AS FROM (VALUES (2, 222), (11, 111), (30, 333)) k(id, v);
      CREATE VIEW vw AS FROM s WHERE id > 10;
      CREATE MACRO twice(x) AS x * 2;
      CREATE MACRO few() AS TABLE SELECT range AS k FROM range(3);
      CREATE TABLE memory.m AS SELECT range::INT AS id, 1 AS v FROM range(11, 16)
      """;

  @TempDir static Path directory;
  private static Twins twins;

  @BeforeAll
  static void createTables() throws SQLException {
    twins = new Twins();
    Script.parse(TABLES).forEach(statement -> twins.same(statement.sql()));
  }

  @AfterAll
  static void close() throws SQLException {
    twins.close();
  }

  static Stream<String> corpus() throws IOException {
    try (InputStream text =
        StatementDifferenceTest.class.getResourceAsStream("/statements/corpus.sql")) {
      return new String(text.readAllBytes(), UTF_8)
          .lines()
          .filter(line -> !line.isBlank() && !line.startsWith("--"));
    }
  }

  static LongStream seeds() {
    return LongStream.range(0, SEEDS);
  }

  @ParameterizedTest
  @MethodSource("corpus")
  void writtenCase(String line) {
    List<ParsedStatement> statements = Script.parse(line.replace("{dir}", directory.toString()));
    String last = statements.get(statements.size() - 1).sql();
    twins.tentatively(
        () -> {
          statements.subList(0, statements.size() - 1).forEach(each -> twins.same(each.sql()));
          if (line.endsWith(FAILS)) {
            assertThat(twins.onPlain(last).failed()).as("DuckDB fails " + last).isTrue();
            assertThat(twins.onLake(last).failed()).as("the lake fails " + last).isTrue();
          } else if (line.contains(REFUSED)) {
            assertThat(twins.onPlain(last).error()).as(last).isNull();
            assertThat(twins.onLake(last).error()).as(last).contains(line.split(REFUSED, -1)[1]);
          } else {
            twins.same(last);
            twins.same("FROM t");
          }
        });
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void randomChange(long seed) {
    String change = new RandomChanges(seed * 7919).next();
    twins.tentatively(
        () -> {
          Twins.Outcome outcome = twins.onLake(change);
          assertThat(outcome.error()).as(change).isNull();
          Twins.Outcome expected = twins.onPlain(change);
          // DuckDB's own MERGE trips over some combinations of subqueries.
          assumeFalse(expected.failed(), expected.error());
          assertThat(outcome).as(change).isEqualTo(expected);
          assertThat(twins.onLake("FROM t")).as(change).isEqualTo(twins.onPlain("FROM t"));
        });
  }
}
