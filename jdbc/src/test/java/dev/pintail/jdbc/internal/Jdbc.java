package dev.pintail.jdbc.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.pintail.testkit.TestCatalog;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** Shorthand for the driver's tests. */
final class Jdbc {
  /** A query that runs for hours unless it is stopped. */
  static final String ENDLESS = "SELECT max(hash(i)) FROM range(100000000000000) t(i)";

  private Jdbc() {}

  static String lakeUrl(Path directory) {
    return "jdbc:pintail:ducklake:" + TestCatalog.SQLITE.newLocation(directory);
  }

  static void run(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  /** Each row as its values, with a bar between them. */
  static List<String> query(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      return rows(statement.executeQuery(sql));
    }
  }

  /** Reads and closes a result set: the named columns, or all of them. */
  static List<String> rows(ResultSet result, String... labels) throws SQLException {
    try (result) {
      List<String> rows = new ArrayList<>();
      while (result.next()) {
        List<String> values = new ArrayList<>();
        for (int i = 0;
            i < (labels.length > 0 ? labels.length : result.getMetaData().getColumnCount());
            i++) {
          values.add(labels.length > 0 ? result.getString(labels[i]) : result.getString(i + 1));
        }
        rows.add(String.join("|", values));
      }
      return rows;
    }
  }

  static SQLException assertFails(String sqlState, ThrowingCallable call) {
    SQLException failure = catchThrowableOfType(SQLException.class, call);
    assertThat((Throwable) failure).as("a failure with the state %s", sqlState).isNotNull();
    assertThat(failure.getSQLState()).as(failure.getMessage()).isEqualTo(sqlState);
    return failure;
  }
}
