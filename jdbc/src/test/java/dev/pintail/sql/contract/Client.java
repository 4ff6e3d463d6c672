package dev.pintail.sql.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** One JDBC connection to the database that all contract tests share. */
class Client implements AutoCloseable {
  static final String URL = "jdbc:pintail:memory:contract";

  final Connection connection;

  Client() {
    try {
      connection = DriverManager.getConnection(URL);
    } catch (SQLException e) {
      throw new AssertionError(e);
    }
  }

  /** Runs a script, and gives the number of rows that its first statement changed. */
  long run(String script) {
    try (Statement statement = connection.createStatement()) {
      statement.execute(script);
      return statement.getLargeUpdateCount();
    } catch (SQLException e) {
      throw new AssertionError(script, e);
    }
  }

  /** Each row as its values, with a bar between them. */
  List<String> rows(String query) {
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(query)) {
      List<String> rows = new ArrayList<>();
      while (result.next()) {
        StringJoiner row = new StringJoiner("|");
        for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
          row.add(result.getString(i));
        }
        rows.add(row.toString());
      }
      return rows;
    } catch (SQLException e) {
      throw new AssertionError(query, e);
    }
  }

  List<String> labels(String query) {
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(query)) {
      List<String> labels = new ArrayList<>();
      for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
        labels.add(result.getMetaData().getColumnLabel(i));
      }
      return labels;
    } catch (SQLException e) {
      throw new AssertionError(query, e);
    }
  }

  /** The query gives these rows, in any order. */
  void expect(String query, String... rows) {
    assertThat(rows(query)).as(query).containsExactlyInAnyOrder(rows);
  }

  /** The statement fails with this SQLState, and a message that has each of the words. */
  void fails(String sql, String sqlState, String... words) {
    SQLException failure =
        catchThrowableOfType(
            SQLException.class,
            () -> {
              try (Statement statement = connection.createStatement()) {
                statement.execute(sql);
              }
            });
    assertThat((Throwable) failure).as(sql).isNotNull();
    assertThat(failure.getSQLState()).as("%s: %s", sql, failure.getMessage()).isEqualTo(sqlState);
    assertThat(failure.getMessage()).as(sql).doesNotContain("__pintail", "java.");
    for (String word : words) {
      assertThat(failure.getMessage()).as(sql).contains(word);
    }
  }

  @Override
  public void close() {
    try {
      connection.close();
    } catch (SQLException e) {
      throw new AssertionError(e);
    }
  }
}
