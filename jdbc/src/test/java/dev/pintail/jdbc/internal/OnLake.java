package dev.pintail.jdbc.internal;

import static dev.pintail.jdbc.internal.Jdbc.lakeUrl;
import static dev.pintail.jdbc.internal.Jdbc.query;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a connection to a new SQLite lake, which has an empty table {@code t}. */
@Timeout(60)
abstract class OnLake {
  @TempDir Path directory;
  Connection connection;
  Statement statement;

  @BeforeEach
  void connect() throws SQLException {
    connection = DriverManager.getConnection(lakeUrl(directory));
    statement = connection.createStatement();
    statement.execute("CREATE TABLE t (id INTEGER NOT NULL, name VARCHAR)");
  }

  @AfterEach
  void disconnect() throws SQLException {
    connection.close();
  }

  List<String> ids() throws SQLException {
    return query(connection, "SELECT id FROM t ORDER BY id");
  }

  long snapshots() throws SQLException {
    return query(connection, "SELECT snapshot_id FROM lake.snapshots()").size();
  }
}
