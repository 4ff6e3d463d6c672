package dev.pintail.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.pintail.model.LakeException;
import dev.pintail.testkit.TestCatalog;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** An error points into the user's own statement, and speaks only of names that the user knows. */
class ErrorMessagesTest {
  private static final ScratchLake LAKE = new ScratchLake(TestCatalog.SQLITE);

  @BeforeAll
  static void define() {
    LAKE.run(
        "USE lake",
        "CREATE SCHEMA sales",
        "CREATE TABLE big AS SELECT i::INT AS amount, 'n' || i AS note FROM range(30) r(i)",
        "CREATE TABLE sales.orders AS SELECT 1 AS id",
        "CREATE VIEW recent AS SELECT note::INT AS n FROM big",
        "CREATE TABLE gone (a INT)",
        "CREATE VIEW broken AS FROM gone",
        "DROP TABLE gone",
        "CREATE MACRO twice(x) AS x * 2",
        "CREATE MACRO sales.above(n) AS TABLE FROM big WHERE amount > n");
  }

  @AfterAll
  static void close() {
    LAKE.close();
  }

  /** The place of the error is marked «so», and a bar stands for a line break. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT amount,|  note|FROM big|WHERE amount > 1 «1»",
        "SELECT 'é😀', amount|FROM big|WHERE «amont» > 1",
        "SELECT id, (SELECT max(id) FROM sales.orders)|FROM sales.orders|UNION SELECT «id», 1 FROM"
            + " big",
        "SELECT amount::INT,|\tnote«::INT»|FROM big",
        "SELECT twice(amount),|«upper(amount)» FROM big",
        "SELECT 1,|«twice(1, 2)»",
        "SELECT amount + 1,|«twice(note)»|FROM big",
        "SELECT 1|FROM big,|«bigg»",
        "SELECT 1|FROM «lake.sales.order_s»",
        "SELECT sum(n)|FROM «recent»",
        "SELECT 1|FROM «broken»",
        "WITH a AS (FROM big),|b AS (SELECT «nope» FROM a)|FROM b",
        "PIVOT big|ON note|USING sum(«amont»)",
        "PIVOT big|ON «nte»|USING sum(amount)",
        "SUMMARIZE|SELECT «amont» FROM big",
        "DESCRIBE|SELECT «amont» FROM big",
        "EXPLAIN|SELECT «amont» FROM big",
        "SET VARIABLE x =|(SELECT «amont» FROM big)",
        "INSERT INTO big|VALUES (1, 'a'),|(«'two'», 'b')",
        "INSERT INTO big|SELECT amount,|«nte» FROM big",
        "INSERT INTO big (note, amount)|SELECT 'x',|«note» FROM big",
        "INSERT INTO big|(«amont») VALUES (1)",
        "INSERT INTO|«bigg» VALUES (1)",
        "UPDATE big|SET amount = amount + 1,|note = «nte»",
        "UPDATE big|SET amount = «note»|WHERE note <> ''",
        "UPDATE big|SET amount = amount + «WHERE» true",
        "DELETE FROM big|WHERE amount IN (SELECT id FROM «sales.ordrs»)",
        "DELETE FROM big|WHERE amount > 1|AND «position» = 1",
        "MERGE INTO big USING sales.orders o|ON amount = o.id|WHEN MATCHED THEN UPDATE SET amount ="
            + " «o.idd»",
        "MERGE INTO big|USING (SELECT «idd» FROM sales.orders) o ON true|WHEN MATCHED THEN DELETE",
        "CREATE TABLE copied AS|SELECT «amont» FROM big",
        "CREATE TEMP TABLE copied AS|SELECT «amont» FROM big",
        "CREATE VIEW seen AS|SELECT «amont» FROM big",
        "CREATE MACRO most() AS|(SELECT max(«amont») FROM big)",
        "CREATE TABLE typed (|a «INTEGR»)",
        "ALTER TABLE big|DROP COLUMN «amont»"
      })
  void pointsAtThePlaceInTheScript(String marked) {
    String script = "SELECT 1;\n\n" + marked.replace('|', '\n');
    List<String> before = script.substring(0, script.indexOf('«')).lines().toList();
    String text = script.replace("«", "").replace("»", "");
    SqlStatement statement = SqlStatement.split(text).get(1);
    LakeException failure =
        catchThrowableOfType(LakeException.class, () -> LAKE.session.execute(statement, List.of()));

    int line = (int) script.chars().limit(script.indexOf('«')).filter(c -> c == '\n').count() + 1;
    String label = "LINE " + line + ": ";
    int column = before.size() < line ? 0 : before.get(line - 1).length();
    assertThat(failure.getMessage())
        .doesNotContain("__pintail")
        .endsWith(
            label
                + text.lines().toList().get(line - 1).replace('\t', ' ')
                + "\n"
                + " ".repeat(label.length() + column)
                + "^".repeat(script.indexOf('»') - script.indexOf('«') - 1));
    assertThat(statement.lineOf(failure)).isEqualTo(line);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          FROM bigg | big
          FROM lake.bgi | big
          FROM recnt | recent
          FROM orders | sales.orders
          FROM sales.ordrs | sales.orders
          FROM sale.orders | sales.orders
          FROM lake.sale.orders | sales.orders
          FROM query_table('bigg') | big
          DESCRIBE bigg | big
          DROP TABLE bigg | big
          UPDATE lake.bigg SET amount = 1 | big
          UPDATE big SET amont = 1 | amount
          CREATE TABLE sale.more (a INT) | sales
          USE sale | sales
          SELECT twise(1) | twice
          SELECT uper('a') | upper
          FROM sales.abov(1) | sales.above
          FROM above(1) | sales.above
          """)
  void suggestsTheLakesOwnNames(String statement, String name) {
    assertThat(failure(statement))
        .containsOnlyOnce("Did you mean")
        .contains("Did you mean \"" + name + "\"?");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "FROM nothing_like_it",
        "SELECT pintail_keeps(1)",
        "FROM pintail_rows(1)",
        "SELECT twice(DISTINCT amount) FROM big",
        "FROM sales.above(1, 2)",
        "SELECT twice(amount) FROM big GROUP BY note",
        "SELECT (SELECT twice(amount), 1 FROM big)",
        "SELECT DISTINCT ON (sum((SELECT 1 FROM big))) note FROM big",
        "SELECT sum(twice(amount)), list(DISTINCT note ORDER BY twice(amount)) FROM big",
        "SELECT #9 FROM big",
        "UPDATE big SET amount = pintail_source",
        "UPDATE big SET amount = max(amount)",
        "UPDATE big b SET amount = big.amount",
        "DELETE FROM big WHERE COLUMNS('nothing') = 1",
        "MERGE INTO big USING sales.orders ON nope WHEN NOT MATCHED THEN INSERT VALUES (id, 'x')",
        "MERGE INTO big USING (SELECT 'x' AS id) ON false WHEN NOT MATCHED THEN INSERT VALUES (id,"
            + " 'x')",
        "INSERT INTO big SELECT [1], 'x'",
        "PIVOT big ON (SELECT 1 FROM big)",
        "PIVOT big ON note IN (SELECT note, amount FROM big)",
        "FROM histogram(big, nope)"
      })
  void showsNothingThatWeGenerated(String statement) {
    assertThat(failure(statement))
        .doesNotContain("__pintail", "read_parquet", "duckdb_", "system.main", "Internal error");
  }

  @Test
  void namesTheColumnThatCannotTakeAValue() {
    assertThat(failure("INSERT INTO big SELECT note, note FROM big"))
        .contains("'n0'", "for column \"amount\"");
  }

  @Test
  void quotesNeitherASecretNorItsNeighbour() {
    assertThat(failure("SELECT nope, 'password=hunter2' FROM big"))
        .contains("nope")
        .doesNotContain("hunter2");
    SqlStatement second =
        SqlStatement.split("SELECT 'password=hunter2'; SELECT nope FROM big").get(1);
    assertThat(
            catchThrowableOfType(LakeException.class, () -> LAKE.session.execute(second, List.of()))
                .getMessage())
        .contains("LINE 1: SELECT nope")
        .doesNotContain("hunter2");
  }

  @Test
  void placesAnErrorThatAbortsItsTransaction() {
    LAKE.run("BEGIN");
    String message = failure("SELECT amount,\nnote::INT FROM big");
    LAKE.run("ROLLBACK");
    assertThat(message).endsWith("LINE 2: note::INT FROM big\n            ^^^^^");
  }

  private static String failure(String statement) {
    return catchThrowableOfType(LakeException.class, () -> LAKE.run(statement)).getMessage();
  }
}
