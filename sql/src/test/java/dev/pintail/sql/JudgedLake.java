package dev.pintail.sql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.pintail.engine.Cursor;
import dev.pintail.engine.Engine;
import dev.pintail.engine.query.DuckConnection;
import dev.pintail.engine.query.Scope;
import dev.pintail.model.LakeException;
import dev.pintail.testkit.TestCatalog;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.StringJoiner;

/** A lake, and a plain DuckDB that has its own tables under the same names and judges the lake. */
final class JudgedLake implements AutoCloseable {
  private static final String FAILS = "fails: ";

  final ScratchLake lake = new ScratchLake(TestCatalog.SQLITE);
  final List<String> disagreements = new ArrayList<>();
  private final Engine engine = Engine.start();
  private final DuckConnection judge = engine.connect();

  JudgedLake() {
    judge.execute("SET threads = 1");
    judge.execute("ATTACH ':memory:' AS lake");
    agree("USE lake");
  }

  /** Runs a statement on both. It must work on the judge, and give the same in the lake. */
  void agree(String sql) {
    compare(sql, false);
  }

  /** The same for a statement that both must refuse. */
  void bothRefuse(String sql) {
    compare(sql, true);
  }

  /** Runs each line of a resource. Those that start with "!" must be refused. */
  void play(String resource) throws IOException {
    try (InputStream script = requireNonNull(JudgedLake.class.getResourceAsStream(resource))) {
      new String(script.readAllBytes(), UTF_8)
          .lines()
          .filter(line -> !line.isBlank() && !line.startsWith("--"))
          .forEach(
              line ->
                  compare(line.startsWith("!") ? line.substring(1) : line, line.startsWith("!")));
    }
  }

  private void compare(String sql, boolean mustFail) {
    String expected = judged(sql);
    String actual;
    try (Result result = lake.session.execute(sql)) {
      actual = result.rows().isPresent() ? show(result.rows().get()) : "";
    } catch (LakeException e) {
      actual = FAILS + e.getMessage();
    }
    boolean agrees =
        mustFail
            ? expected.startsWith(FAILS)
                && actual.startsWith(FAILS)
                && !actual.contains("__pintail")
                && !actual.contains("Internal error")
            : !expected.startsWith(FAILS) && actual.equals(expected);
    if (!agrees) {
      disagreements.add("%n%s%n  DuckDB: %s%n  lake:   %s".formatted(sql, expected, actual));
    }
  }

  private String judged(String sql) {
    try (Scope scope = judge.scope()) {
      return scope.run(sql, JudgedLake::show, count -> "");
    } catch (LakeException e) {
      return FAILS + e.getMessage();
    }
  }

  /** The names and types of the columns, and the rows in a fixed order. */
  private static String show(Cursor result) {
    List<String> rows = new ArrayList<>();
    while (result.next()) {
      StringJoiner row = new StringJoiner("|");
      for (int i = 0; i < result.columns().size(); i++) {
        row.add(result.getText(i));
      }
      rows.add(row.toString());
    }
    Collections.sort(rows);
    return result.columns().stream().map(column -> column.name() + " " + column.type()).toList()
        + " "
        + rows;
  }

  @Override
  public void close() {
    try (engine;
        judge) {
      lake.close();
    }
  }
}
