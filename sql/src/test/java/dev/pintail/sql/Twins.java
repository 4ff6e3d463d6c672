package dev.pintail.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pintail.engine.Cursor;
import dev.pintail.model.LakeException;
import dev.pintail.testkit.TestCatalog;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** A lake, and a database of a bare DuckDB that is also named {@code lake}. */
final class Twins implements AutoCloseable {
  /** What a statement gave: its columns and its sorted rows, its count, or an error. */
  record Outcome(List<String> lines, String error) {
    boolean failed() {
      return error != null;
    }
  }

  private final ScratchLake lake = new ScratchLake(TestCatalog.SQLITE);
  private final Connection plain;

  Twins() throws SQLException {
    plain = DriverManager.getConnection("jdbc:duckdb:");
    onPlain("SET threads = 1; ATTACH ':memory:' AS lake");
    same("USE lake");
  }

  /** The statement must succeed on both, with one outcome. */
  void same(String sql) {
    Outcome expected = onPlain(sql);
    assertThat(expected.error).as("DuckDB's error for %s", sql).isNull();
    assertThat(onLake(sql)).as(sql).isEqualTo(expected);
  }

  /** Runs a check in a transaction on each, and takes back what it changed. */
  void tentatively(Runnable check) {
    same("BEGIN");
    try {
      check.run();
    } finally {
      onPlain("ROLLBACK");
      onLake("ROLLBACK");
    }
  }

  Outcome onPlain(String sql) {
    try (Statement statement = plain.createStatement()) {
      return statement.execute(sql)
          ? rows(statement.getResultSet())
          : count(statement.getLargeUpdateCount());
    } catch (SQLException e) {
      return new Outcome(List.of(), e.getMessage());
    }
  }

  Outcome onLake(String sql) {
    try (Result result = lake.session.execute(sql)) {
      return result.rows().isPresent() ? rows(result.rows().get()) : count(result.count());
    } catch (LakeException e) {
      assertThat(e.getMessage()).as(sql).doesNotContain("__pintail", "bug in Pintail");
      return new Outcome(List.of(), e.getMessage());
    }
  }

  @Override
  public void close() throws SQLException {
    try (lake) {
      plain.close();
    }
  }

  private static Outcome count(long count) {
    return new Outcome(List.of(Math.max(count, 0) + " changed"), null);
  }

  private static Outcome rows(Cursor rows) {
    List<String> lines = new ArrayList<>();
    while (rows.next()) {
      StringJoiner row = new StringJoiner("|");
      for (int i = 0; i < rows.columns().size(); i++) {
        row.add(rows.getText(i));
      }
      lines.add(row.toString());
    }
    lines.sort(null);
    rows.columns().forEach(column -> lines.add(column.name() + " " + column.type()));
    return new Outcome(lines, null);
  }

  private static Outcome rows(ResultSet rows) throws SQLException {
    ResultSetMetaData columns = rows.getMetaData();
    List<String> lines = new ArrayList<>();
    while (rows.next()) {
      StringJoiner row = new StringJoiner("|");
      for (int i = 1; i <= columns.getColumnCount(); i++) {
        row.add(rows.getString(i));
      }
      lines.add(row.toString());
    }
    lines.sort(null);
    for (int i = 1; i <= columns.getColumnCount(); i++) {
      lines.add(columns.getColumnName(i) + " " + columns.getColumnTypeName(i));
    }
    return new Outcome(lines, null);
  }
}
