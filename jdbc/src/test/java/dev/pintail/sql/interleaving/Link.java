package dev.pintail.sql.interleaving;

import dev.pintail.testkit.interleaving.Refusal;
import dev.pintail.testkit.interleaving.Row;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** A connection whose failures are refusals. */
final class Link implements AutoCloseable {
  interface RowReader<T> {
    T read(ResultSet row) throws SQLException;
  }

  private final Connection connection;

  Link(String database) {
    try {
      connection = DriverManager.getConnection("jdbc:pintail:memory:" + database);
    } catch (SQLException e) {
      throw refusal(e);
    }
  }

  /** Gives the number of rows that the statement has changed. */
  long run(String sql) {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
      return statement.getLargeUpdateCount();
    } catch (SQLException e) {
      throw refusal(e);
    }
  }

  <T> List<T> query(String sql, RowReader<T> reader) {
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      List<T> rows = new ArrayList<>();
      while (result.next()) {
        rows.add(reader.read(result));
      }
      return rows;
    } catch (SQLException e) {
      throw refusal(e);
    }
  }

  /** From the given column of the result on. */
  static Row rowOf(ResultSet result, int first) throws SQLException {
    List<Integer> cells = new ArrayList<>();
    for (int i = first; i <= result.getMetaData().getColumnCount(); i++) {
      cells.add((Integer) result.getObject(i));
    }
    return new Row(cells);
  }

  @Override
  public void close() {
    try {
      connection.close();
    } catch (SQLException e) {
      throw refusal(e);
    }
  }

  private static Refusal refusal(SQLException e) {
    return new Refusal(e.getSQLState(), e);
  }
}
