package dev.pintail.cli.internal.output;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pintail.cli.internal.run.ScriptRunner;
import dev.pintail.cli.internal.run.ScriptSource;
import dev.pintail.cli.internal.run.Workspace;
import dev.pintail.sql.Database;
import java.io.StringWriter;
import java.io.Writer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PrinterTest {
  private static final Workspace WORKSPACE =
      Workspace.open(new Database(), new Console(Writer.nullWriter(), Writer.nullWriter()));

  @AfterAll
  static void closeWorkspace() {
    WORKSPACE.close();
  }

  @Test
  void tableAlignsWideCharactersAndTellsNullFromText() {
    assertThat(
            print(
                new TablePrinter(),
                "FROM (VALUES (1, '東京'), (200, NULL), (NULL, 'NULL'), (4, 'a' || chr(10) || 'b'))"
                    + " t(n, city)"))
        .isEqualTo(
            """
            ┌──────┬────────┐
            │    n │ city   │
            ├──────┼────────┤
            │    1 │ 東京   │
            │  200 │ NULL   │
            │ NULL │ 'NULL' │
            │    4 │ a\\nb   │
            └──────┴────────┘
            4 rows
            """);
  }

  @Test
  void noFormatSendsAnEscapeSequenceToATerminal() {
    for (Printer printer :
        new Printer[] {
          new TablePrinter(),
          new ScreenPrinter(80, 24),
          new CsvPrinter(() -> true),
          new JsonPrinter()
        }) {
      assertThat(print(printer, "SELECT chr(27) || '[2J' || chr(155) || chr(8238) AS \"a\033b\""))
          .contains("\\u001b[2J\\u009b\\u202e", "a\\u001bb")
          .doesNotContain("\033");
    }
  }

  @Test
  void longTableKeepsEveryRowAndWidensWhenItMust() {
    String table = print(new TablePrinter(), "FROM range(100001) t(n)");
    assertThat(table.lines().filter(line -> line.matches("│ +\\d+ │"))).hasSize(100_001);
    assertThat(table).endsWith("│ 100000 │\n└────────┘\n100,001 rows\n");
  }

  @Test
  void screenShowsWhatFitsAndCountsTheRest() {
    String table =
        print(
            new ScreenPrinter(40, 13),
            "SELECT i, repeat('語', 50) a, repeat('b', 50) b, repeat('c', 50) c FROM range(1000)"
                + " t(i)");
    assertThat(table)
        .contains("語…")
        .endsWith("1,000 rows (first 5 shown), 4 columns (first 3 shown)\n");
    assertThat(table.lines().limit(9)).allMatch(line -> Printable.width(line) <= 40);
  }

  @Test
  void planIsPrintedAsADrawing() {
    assertThat(print(new TablePrinter(), "EXPLAIN FROM range(3)"))
        .containsIgnoringCase("range")
        .doesNotContain("\\n", "explain_key");
  }

  @Test
  void onlyTablesReportChangedRows() {
    String script = "CREATE OR REPLACE TEMP TABLE t (i INT); INSERT INTO t VALUES (1), (2)";
    assertThat(print(new TablePrinter(), script)).isEqualTo("2 rows changed\n");
    assertThat(print(new CsvPrinter(() -> false), script)).isEmpty();
    assertThat(print(new JsonPrinter(), script)).isEmpty();
  }

  @Test
  void csvQuotesAndTellsNullFromEmpty() {
    assertThat(
            print(
                new CsvPrinter(() -> false),
                "SELECT NULL a, '' b, 'x,\"y\"' c, 'p' || chr(10) || 'q' d"))
        .isEqualTo("a,b,c,d\r\n,\"\",\"x,\"\"y\"\"\",\"p\nq\"\r\n");
  }

  @Test
  void csvDefusesFormulasButNotNumbers() {
    assertThat(
            print(
                new CsvPrinter(() -> false),
                "SELECT '=1+1' AS \"@a\", ' +A1' b, '-2+3' c, -5 d, '-5.5' e, '-inf'::DOUBLE f"))
        .isEqualTo("'@a,b,c,d,e,f\r\n'=1+1,' +A1,'-2+3,-5,-5.5,-inf\r\n");
  }

  @Test
  void csvSaysWhatItGuardedAndCanBeExact() {
    StringWriter notes = new StringWriter();
    Console console = new Console(Writer.nullWriter(), notes);
    String query = "SELECT '+49 151 1234' a, -INTERVAL 1 DAY b, '-infinity'::DATE c, '=1' d";
    assertThat(print(Format.CSV.printer(console, () -> false), query))
        .endsWith("+49 151 1234,-1 day,-infinity,'=1\r\n");
    console.printExactCsv(true);
    assertThat(print(Format.CSV.printer(console, () -> false), query)).endsWith(",=1\r\n");
    assertThat(notes.toString()).contains("1 value", "--exact").hasLineCount(1);
  }

  @Test
  void jsonHasAnArrayForEachResultAndDistinctKeys() {
    assertThat(
            print(
                new JsonPrinter(),
                "SELECT i a, 7 a, 8 a_1 FROM range(2) t(i); SELECT 1 WHERE false"))
        .isEqualTo(
            """
            [{"a":0,"a_2":7,"a_1":8},
             {"a":1,"a_2":7,"a_1":8}]
            []
            """);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          18446744073709551615::UBIGINT                | 18446744073709551615
          0.000000010::DECIMAL(38, 9)                  | 0.000000010
          [1234567890123456789.123456789]              | [1234567890123456789.123456789]
          1e100::DOUBLE                                | 1e+100
          ['nan'::DOUBLE, '-inf', NULL, 0.5]           | ["NaN","-Infinity",null,0.5]
          true                                         | true
          NULL                                         | null
          '12'                                         | "12"
          ['NULL', NULL, '', ' a', 'b,''c\\']          | ["NULL",null,""," a","b,'c\\\\"]
          {'a b': [{'c': false}], 'd': NULL::INT}      | {"a b":[{"c":false}],"d":null}
          MAP {1: 'x=y'}                               | {"1":"x=y"}
          MAP {[1, 2]: 3}                              | {"[1,2]":3}
          [[1, 2], [3, 4]]::INT[2][]                   | [[1,2],[3,4]]
          {'t': TIMESTAMP '1500-03-01 02:30:00'}       | {"t":"1500-03-01 02:30:00"}
          ['infinity'::DATE]                           | ["infinity"]
          ['a,b'::ENUM('a,b', 'c)')]                   | ["a,b"]
          '{"a": [1.10, null]}'::JSON                  | {"a":[1.10,null]}
          '[NaN]'::JSON                                | "[NaN]"
          {'j': '[1]'::JSON, 'b': '\\x00a'::BLOB}      | {"j":[1],"b":"\\\\x00a"}
          {'a': [1, 2], 'b': 'x,y'}::VARIANT           | {"a":[1,2],"b":"x,y"}
          [union_value(n := 1)]                        | [1]
          """)
  void jsonKeepsValuesExact(String expression, String json) {
    assertThat(print(new JsonPrinter(), "SELECT " + expression + " AS v"))
        .isEqualTo("[{\"v\":" + json + "}]\n");
  }

  private static String print(Printer printer, String sql) {
    StringWriter out = new StringWriter();
    new ScriptRunner(WORKSPACE, new Console(out, Writer.nullWriter()))
        .run(new ScriptSource("test", sql), printer);
    return out.toString();
  }
}
