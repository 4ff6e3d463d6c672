package dev.pintail.jdbc.internal;

import static dev.pintail.jdbc.internal.Jdbc.assertFails;
import static dev.pintail.jdbc.internal.Jdbc.lakeUrl;
import static dev.pintail.jdbc.internal.Jdbc.rows;
import static dev.pintail.jdbc.internal.Jdbc.run;
import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLTransactionRollbackException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TransactionTest extends OnLake {
  @Test
  void manualModeCommitsAndRollsBackAsAWhole() throws SQLException {
    long before = snapshots();
    connection.setAutoCommit(false);
    statement.execute("INSERT INTO t (id) VALUES (1); CREATE TABLE u (a INT)");
    connection.rollback();
    statement.execute("INSERT INTO t (id) VALUES (2); INSERT INTO t (id) VALUES (3)");
    ResultSet held = statement.executeQuery("SELECT max(id) FROM t");
    connection.commit();
    assertThat(rows(held)).containsExactly("3");
    statement.execute("INSERT INTO t (id) VALUES (4)");
    connection.setAutoCommit(true);

    assertThat(ids()).containsExactly("2", "3", "4");
    assertThat(snapshots()).isEqualTo(before + 2);
    assertFails("25000", connection::commit);
  }

  @Test
  void transactionBeginsAtItsFirstStatementAndKeepsItsSnapshot() throws SQLException {
    try (Connection other = DriverManager.getConnection(lakeUrl(directory))) {
      connection.setAutoCommit(false);
      connection.getMetaData().getTables(null, null, null, null).close();
      run(other, "INSERT INTO t (id) VALUES (1)");
      assertThat(ids()).containsExactly("1");
      run(other, "DELETE FROM t");
      assertThat(ids()).containsExactly("1");

      statement.execute("UPDATE t SET name = 'late'");
      assertThat((Throwable) assertFails("40001", connection::commit))
          .isInstanceOf(SQLTransactionRollbackException.class);
      assertThat(ids()).isEmpty();
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void sqlControlsTransactionsInEitherMode(boolean autoCommit) throws SQLException {
    connection.setAutoCommit(autoCommit);
    statement.execute(
        "FROM t; BEGIN; INSERT INTO t (id) VALUES (1); ROLLBACK; BEGIN; INSERT INTO t (id) VALUES"
            + " (2)");
    assertFails("25000", () -> statement.execute("BEGIN"));
    statement.execute("COMMIT; BEGIN; INSERT INTO t (id) VALUES (3)");
    connection.close();

    connection = DriverManager.getConnection(lakeUrl(directory));
    assertThat(ids()).containsExactly("2");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void readOnlyModeRefusesChanges(boolean autoCommit) throws SQLException {
    connection.setAutoCommit(autoCommit);
    connection.setReadOnly(true);
    for (String change :
        List.of(
            "INSERT INTO t (id) VALUES (1)",
            "DROP TABLE t",
            "BEGIN READ WRITE; INSERT INTO t (id) VALUES (1)")) {
      assertFails("25006", () -> statement.execute(change));
    }
    assertFails("25000", () -> connection.setReadOnly(false));
    connection.rollback();
    connection.setReadOnly(false);
    statement.execute("INSERT INTO t (id) VALUES (2)");
    assertThat(ids()).containsExactly("2");
  }

  @Test
  void isolationIsSnapshot() throws SQLException {
    connection.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
    assertThat(connection.getTransactionIsolation())
        .isEqualTo(Connection.TRANSACTION_REPEATABLE_READ);
    assertFails(
        "0A000", () -> connection.setTransactionIsolation(Connection.TRANSACTION_SERIALIZABLE));
  }

  @Test
  void catalogAndSchemaAreQuotedNames() throws SQLException {
    statement.execute("CREATE SCHEMA \"a.\"\"b\"; CREATE TABLE \"a.\"\"b\".t AS SELECT 9 AS id");
    connection.setSchema("a.\"b");
    assertThat(connection.getSchema()).isEqualTo("a.\"b");
    assertThat(ids()).containsExactly("9");
    assertFails("42704", () -> connection.setSchema("missing"));
    connection.setCatalog("memory");
    assertThat(connection.getCatalog() + "." + connection.getSchema()).isEqualTo("memory.main");
  }
}
