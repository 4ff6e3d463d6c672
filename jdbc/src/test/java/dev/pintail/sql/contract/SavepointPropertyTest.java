package dev.pintail.sql.contract;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Random statements, failures and savepoints. A model judges the rows and columns after each step.
 * A twin lake, which runs only the statements that were not undone, judges the snapshots and files.
 */
class SavepointPropertyTest extends OnOneCatalog {
  private static final int STEPS = 30;
  private static final List<String> NAMES = List.of("a", "b", "scratch");

  /** A table's keys, which are unique, and how many columns it has beside them. */
  private record Content(List<Integer> keys, int extraColumns) {}

  private record Point(String name, Map<String, Content> tables, int statements) {}

  private final List<Point> points = new ArrayList<>();
  private final List<String> kept = new ArrayList<>();
  private Map<String, Content> tables = new TreeMap<>();
  private Random random;
  private int nextKey;

  static LongStream seeds() {
    return LongStream.range(0, Long.getLong("pintail.savepoints.seeds", 2));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void onlyWhatWasNotUndoneHasHappened(long seed) {
    random = new Random(seed);
    Client twin = connect();
    twin.run(
        "ATTACH 'ducklake:sqlite:%s' AS twin; USE twin".formatted(directory.resolve("twin.db")));
    for (int round = 0; round < 3; round++) {
      run("BEGIN");
      if (round == 0) {
        change(
            "scratch", "CREATE TEMP TABLE scratch (k INT PRIMARY KEY)", new Content(List.of(), 0));
      }
      for (int i = 0; i < STEPS; i++) {
        step();
      }
      run("COMMIT");
      twin.run("BEGIN; " + String.join("; ", kept) + "; COMMIT");
      kept.clear();
      points.clear();
      NAMES.forEach(this::check);
      for (String query :
          List.of(
              "SELECT snapshot_id, schema_version, changes, commit_message FROM snapshots()",
              "SELECT table_name, column_name, data_type, comment FROM duckdb_columns() WHERE"
                  + " database_name = current_database()",
              "SELECT table_name, file_count, delete_file_count FROM table_info()")) {
        assertThat(rows(query)).as(query).containsExactlyInAnyOrderElementsOf(twin.rows(query));
      }
      assertThat(files().stream().map(file -> file.getFileName().toString()))
          .containsExactlyInAnyOrderElementsOf(
              rows(
                  "SELECT parse_filename(path) FROM (SELECT path FROM %s UNION SELECT path FROM %s UNION SELECT path FROM %s)"
                      .formatted(
                          metadata("data_file"),
                          metadata("delete_file"),
                          metadata("files_scheduled_for_deletion"))));
    }
  }

  private void step() {
    String table = NAMES.get(random.nextInt(NAMES.size()));
    int kind = random.nextInt(points.isEmpty() ? 14 : 20);
    if (kind < 10) {
      change(table);
      check(table);
    } else if (kind < 14) {
      String name = "p" + random.nextInt(3);
      run("SAVEPOINT " + name);
      points.add(new Point(name, new TreeMap<>(tables), kept.size()));
    } else {
      String name = points.get(random.nextInt(points.size())).name;
      int position = points.stream().map(Point::name).toList().lastIndexOf(name);
      if (kind == 14) {
        run("RELEASE " + name);
        points.subList(position, points.size()).clear();
        return;
      }
      if (kind < 17 && tables.containsKey(table)) {
        client.fails(
            "INSERT INTO %s (k) SELECT CASE WHEN range < 5000 THEN -1 - range ELSE error('boom') END FROM range(6000)"
                .formatted(table),
            "22000");
      }
      run("ROLLBACK TO " + name);
      points.subList(position + 1, points.size()).clear();
      tables = new TreeMap<>(points.get(position).tables);
      kept.subList(points.get(position).statements, kept.size()).clear();
      NAMES.forEach(this::check);
    }
  }

  private void change(String table) {
    Content old = tables.get(table);
    if (old == null) {
      change(table, "CREATE TABLE %s (k INT)".formatted(table), new Content(List.of(), 0));
      return;
    }
    // Few enough rows to be inlined, or too many.
    int count = random.nextBoolean() ? 3 : 60;
    int divisor = List.of(1, 2, 3, 25).get(random.nextInt(4));
    int rest = random.nextInt(divisor);
    String where = " WHERE k %% %s = %s".formatted(divisor, rest);
    Predicate<Integer> matches = key -> key % divisor == rest;
    List<Integer> keys = new ArrayList<>(old.keys);
    int columns = old.extraColumns;
    String sql =
        switch (random.nextInt(table.equals("scratch") ? 9 : 15)) {
          case 0, 1, 2, 3 -> {
            IntStream.range(nextKey, nextKey + count).forEach(keys::add);
            nextKey += count;
            yield "INSERT INTO %s (k) FROM range(%s, %s)"
                .formatted(table, nextKey - count, nextKey);
          }
          case 4, 5, 6 -> {
            keys.removeIf(matches);
            yield "DELETE FROM " + table + where;
          }
          case 7, 8 -> {
            keys.replaceAll(key -> matches.test(key) ? key + 100_001 : key);
            yield "UPDATE " + table + " SET k = k + 100001" + where;
          }
          case 9 -> "ALTER TABLE %s ADD c%s INT DEFAULT 7".formatted(table, columns++);
          case 10 ->
              columns == 0
                  ? "ALTER TABLE " + table + " ALTER k TYPE BIGINT"
                  : "ALTER TABLE %s DROP c%s".formatted(table, --columns);
          case 11 -> "CALL flush_inlined_data()";
          case 12 -> "CALL set_commit_message('ana', 'm%s')".formatted(nextKey);
          case 13 -> "CALL set_option('data_inlining_row_limit', %s)".formatted(divisor - 1);
          default -> null;
        };
    if (sql == null) {
      change(table, "DROP TABLE " + table, null);
    } else {
      change(table, sql, new Content(keys, columns));
    }
  }

  private void change(String table, String sql, Content after) {
    run(sql);
    kept.add(sql);
    tables.compute(table, (name, before) -> after);
  }

  private void check(String table) {
    Content content = tables.get(table);
    if (content == null) {
      client.fails("FROM " + table, "42704");
    } else {
      assertThat(rows("FROM " + table))
          .as("%s after %s", table, kept)
          .containsExactlyInAnyOrderElementsOf(
              content.keys.stream().map(key -> key + "|7".repeat(content.extraColumns)).toList());
    }
  }
}
