package dev.pintail.sql;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pintail.model.LakeException;
import dev.pintail.testkit.TestCatalog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.lifecycle.AfterContainer;
import net.jqwik.api.lifecycle.BeforeContainer;

/** A filtered query on many small files gives what it gives on a plain DuckDB table. */
class FileSkippingTest {
  private static final int WRITES = 5;
  private static final int QUERIES = 10;
  private static final List<String> ZONES =
      List.of("UTC", "America/Los_Angeles", "Asia/Kathmandu", "Pacific/Kiritimati");
  private static final List<String> OPERATORS =
      List.of(
          "=", "=", "=", "<>", "<", "<=", ">", ">=", "IS DISTINCT FROM", "IS NOT DISTINCT FROM");

  /** In these, {t} is the table, and each {p} a new condition on the columns c and d. */
  private static final List<String> SHAPES =
      List.of(
          "SELECT id FROM {t} WHERE {p}",
          "SELECT id FROM {t} WHERE {p}",
          "SELECT id FROM {t} WHERE {p}",
          "SELECT id FROM {t} WHERE NOT ({p})",
          "SELECT id FROM {t} WHERE {p} AND {p}",
          "SELECT id FROM {t} WHERE {p} OR {p}",
          "SELECT count(*), count(c), min(c) = {v}, max(c) = {v} FROM {t}",
          "SELECT count(*) FROM {t} WHERE {p}",
          "WITH w AS (FROM {t}) SELECT id FROM w WHERE {p} UNION ALL SELECT -id FROM w WHERE {p}",
          "WITH w AS MATERIALIZED (FROM {t}) SELECT id, (SELECT count(*) FROM w) FROM w WHERE {p}",
          "SELECT a.id, b.id FROM (FROM {t} WHERE {p}) a JOIN {t} b ON a.c = b.c",
          "SELECT a.id, b.id FROM {t} a LEFT JOIN (FROM {t} WHERE {p}) b ON a.c = b.d",
          "SELECT a.id, b.id FROM {t} a FULL JOIN {t} b ON a.c < b.c AND b.c = {v}",
          "SELECT id FROM {t} WHERE c NOT IN (SELECT c FROM {t} WHERE {p})",
          "SELECT id FROM {t} JOIN (VALUES ({v}), ({v})) v(x) ON c = x",
          "SELECT id FROM (FROM {t} ORDER BY id LIMIT 4) WHERE {p}",
          "SELECT id, n FROM (SELECT *, row_number() OVER (ORDER BY id) AS n FROM {t}) WHERE {p}");

  private static ScratchLake lake;

  @BeforeContainer
  static void openLake() {
    lake = new ScratchLake(TestCatalog.SQLITE);
  }

  @AfterContainer
  static void closeLake() {
    lake.close();
  }

  /** Without this, the property below would hold for a lake that reads every file. */
  @Example
  void aFileThatCannotMatchIsNotOpened() throws IOException {
    lake.inlineUpTo(0);
    lake.run("CREATE TABLE lake.pair AS SELECT 1 AS c");
    Path first = Path.of(lake.dataFiles("pair").get(0));
    lake.run("INSERT INTO lake.pair VALUES (2)");
    Files.delete(first);
    assertThat(lake.rows("SELECT c FROM lake.pair WHERE c > 1")).containsExactly(List.of("2"));
    assertThatThrownBy(() -> lake.rows("SELECT c FROM lake.pair WHERE c < 2"))
        .isInstanceOf(LakeException.class);
    lake.run("DROP TABLE lake.pair");
  }

  @Example
  void aConditionThatOnlyLooksPlainSkipsNoMatch() {
    try (ScratchLake own = new ScratchLake(TestCatalog.SQLITE)) {
      own.inlineUpTo(0);
      own.run(
          "USE lake",
          "CREATE TABLE t AS SELECT 1 AS n, 'A' AS s, {n: 2} AS x",
          "INSERT INTO t VALUES (2, 'b', {n: 1})",
          "INSERT INTO t VALUES (16777217, 'c', NULL)");
      Map.of(
              "SELECT s FROM t WHERE n = 2", "b",
              "SELECT s FROM t x WHERE x.n = 1", "A",
              "SELECT s FROM t WHERE x.n = 1", "b",
              "SELECT n FROM t t(s, n) WHERE s = 2", "b",
              "SELECT s FROM t WHERE n = CAST(16777216 AS FLOAT)", "c",
              "SELECT s FROM t WHERE n = CAST(1.6 AS INTEGER)", "b",
              "SELECT (SELECT count(*) FROM t) FROM t WHERE n = 2", "3")
          .forEach(
              (query, answer) ->
                  assertThat(own.rows(query)).as(query).containsExactly(List.of(answer)));
      own.run("SET default_collation = 'nocase'");
      assertThat(own.rows("SELECT n FROM t WHERE s = 'a'")).containsExactly(List.of("1"));
    }
  }

  @Property(tries = 1, seed = "1", shrinking = ShrinkingMode.OFF)
  void skippingNeverChangesAnAnswer(@ForAll long seed) {
    Random random = new Random(seed);
    for (EdgeValues values : EdgeValues.values()) {
      new Trial(values, random).run();
    }
  }

  /** One table's life, in the lake and beside it. */
  private static final class Trial {
    private final EdgeValues values;
    private final Random random;
    private final List<String> script = new ArrayList<>();
    private String type;
    private int lastId;

    Trial(EdgeValues values, Random random) {
      this.values = values;
      this.random = random;
      this.type = values.firstType;
    }

    void run() {
      onBoth("CREATE OR REPLACE TABLE {t} (id INTEGER, c " + type + ")");
      int addsColumn = random.nextInt(WRITES);
      int widens = random.nextInt(WRITES);
      for (int write = 0; write < WRITES; write++) {
        if (random.nextInt(3) == 0) {
          onLake("ALTER TABLE lake.t SET PARTITIONED BY (%s)".formatted(pick(values.partitions())));
        }
        insert();
        if (write == addsColumn) {
          onBoth("ALTER TABLE {t} ADD COLUMN d %s DEFAULT %s".formatted(type, stored()));
        }
        if (write == widens && !values.widerTypes.isEmpty()) {
          type = pick(values.widerTypes);
          // An old value without a zone has no one instant, so both sides must take it in UTC.
          onLake("SET TimeZone = 'UTC'");
          onBoth("ALTER TABLE {t} ALTER c SET TYPE " + type);
        }
      }
      if (random.nextBoolean()) {
        onBoth("DELETE FROM {t} WHERE id % 4 = 0");
      }
      if (random.nextInt(3) == 0) {
        onLake("CHECKPOINT lake");
      }
      for (int i = 0; i < QUERIES; i++) {
        compare(fill(pick(SHAPES)) + " ORDER BY ALL");
      }
    }

    private void insert() {
      changeZone();
      onLake(
          "CALL lake.set_option('data_inlining_row_limit', %d)"
              .formatted(random.nextInt(4) == 0 ? 10 : 0));
      onBoth(
          Stream.generate(this::newRow)
              .limit(1 + random.nextInt(3))
              .collect(joining(", ", "INSERT INTO {t} (id, c) VALUES ", "")));
    }

    private String newRow() {
      lastId++;
      return "(" + lastId + ", " + stored() + ")";
    }

    private void changeZone() {
      if (values.isTemporal() && !(type.equals("TIMESTAMPTZ") && !type.equals(values.firstType))) {
        onLake("SET TimeZone = '" + pick(ZONES) + "'");
      }
    }

    private void compare(String query) {
      changeZone();
      assertThat(lake.rows(query.replace("{t}", "lake.t")))
          .as(() -> String.join(";\n", script) + ";\n" + query)
          .isEqualTo(lake.rows(query.replace("{t}", "memory.t")));
    }

    private String fill(String shape) {
      String sql = shape;
      while (sql.contains("{p}")) {
        sql = replaceFirst(sql, "{p}", condition());
      }
      while (sql.contains("{v}")) {
        sql = replaceFirst(sql, "{v}", constant());
      }
      return sql;
    }

    private String condition() {
      String form =
          switch (random.nextInt(8)) {
            case 0 -> pick(List.of("{c} IS NULL", "{c} IS NOT NULL"));
            case 1 ->
                pick(
                    List.of(
                        "{c} IN ({v}, {v})", "{c} NOT IN ({v}, {v})", "{c} BETWEEN {v} AND {v}"));
            case 2, 3 -> pick(values.conditions);
            default -> "{c} " + pick(OPERATORS) + " {v}";
          };
      return form.replace("{c}", random.nextInt(4) == 0 ? "d" : "c");
    }

    private String stored() {
      return random.nextInt(6) == 0 ? "NULL" : "'" + pick(values.texts) + "'";
    }

    /** Of the column's old type or its new one. */
    private String constant() {
      return type.equals("VARCHAR") && random.nextBoolean()
          ? stored()
          : "CAST(%s AS %s)".formatted(stored(), random.nextBoolean() ? type : values.firstType);
    }

    private void onBoth(String sql) {
      onLake(sql.replace("{t}", "lake.t"));
      lake.run(sql.replace("{t}", "memory.t"));
    }

    private void onLake(String sql) {
      script.add(sql);
      try {
        lake.run(sql);
      } catch (LakeException e) {
        throw new AssertionError(String.join(";\n", script), e);
      }
    }

    private String pick(List<String> choices) {
      return choices.get(random.nextInt(choices.size()));
    }

    private static String replaceFirst(String text, String mark, String replacement) {
      int at = text.indexOf(mark);
      return text.substring(0, at) + replacement + text.substring(at + mark.length());
    }
  }
}
