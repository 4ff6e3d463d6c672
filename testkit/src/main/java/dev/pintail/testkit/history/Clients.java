package dev.pintail.testkit.history;

import static java.util.Objects.requireNonNull;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** Both connections to a lake, and the script of what they have done. */
final class Clients implements AutoCloseable {
  private static final String DETACH = "DETACH DATABASE IF EXISTS lake";

  /** Stands in the script for the real ATTACH, whose lake is no longer new. */
  private static final String SCRIPT_ATTACH =
      "ATTACH IF NOT EXISTS 'ducklake:sqlite:history.sqlite' AS lake";

  private static final String SECOND_MARK = "/* second */ ";
  private static final String REFUSED_MARK = "-- refused: ";

  interface RowReader {
    void read(ResultSet row) throws SQLException;
  }

  private final LakeUnderTest lake;
  private final Map<Client, Connection> connections = new EnumMap<>(Client.class);
  private final List<String> script;

  /** Each statement that may change something is added to {@code script}. */
  Clients(LakeUnderTest lake, List<String> script) {
    this.lake = lake;
    this.script = script;
  }

  void connect() throws SQLException {
    for (Client client : Client.values()) {
      connections.put(client, lake.connections().open(client));
      for (String sql : lake.setUp()) {
        executeUnrecorded(client, sql);
      }
    }
  }

  void attach() throws SQLException {
    for (Client client : Client.values()) {
      execute(client, SCRIPT_ATTACH);
    }
  }

  void detach() throws SQLException {
    for (Client client : Client.values()) {
      execute(client, DETACH);
    }
  }

  /** Returns the update count. */
  long execute(Client client, String sql) throws SQLException {
    record(client, sql);
    return executeUnrecorded(client, sql.equals(SCRIPT_ATTACH) ? lake.attachSql() : sql);
  }

  /** A query enters the script only if it fails. */
  void query(Client client, String sql, RowReader reader) throws SQLException {
    try (Statement statement = newStatement(client);
        ResultSet rows = statement.executeQuery(sql)) {
      while (rows.next()) {
        reader.read(rows);
      }
    } catch (SQLException | Mismatch e) {
      record(client, sql);
      throw e;
    }
  }

  void record(Client client, String sql) {
    script.add((client == Client.SECOND ? SECOND_MARK : "") + sql + ";");
  }

  /** Marks the last statement as one that was rightly refused. */
  void expectFailure() {
    script.add(REFUSED_MARK + script.remove(script.size() - 1));
  }

  /** Runs one line of a script. The rows of a query go to the reader. */
  void replay(String line, RowReader reader) throws SQLException {
    Client client = line.startsWith(SECOND_MARK) ? Client.SECOND : Client.FIRST;
    String sql = line.substring(client == Client.SECOND ? SECOND_MARK.length() : 0);
    if (sql.startsWith("SELECT")) {
      query(client, sql, reader);
    } else {
      execute(client, sql.endsWith(";") ? sql.substring(0, sql.length() - 1) : sql);
    }
  }

  private long executeUnrecorded(Client client, String sql) throws SQLException {
    try (Statement statement = newStatement(client)) {
      statement.execute(sql);
      return statement.getUpdateCount();
    }
  }

  private Statement newStatement(Client client) throws SQLException {
    return requireNonNull(connections.get(client)).createStatement();
  }

  /** Detaches on new connections, since a failure may have left these in a transaction. */
  @Override
  public void close() throws SQLException {
    for (Connection connection : connections.values()) {
      connection.close();
    }
    for (Client client : Client.values()) {
      try (Connection connection = lake.connections().open(client);
          Statement statement = connection.createStatement()) {
        statement.execute(DETACH);
      }
    }
  }
}
