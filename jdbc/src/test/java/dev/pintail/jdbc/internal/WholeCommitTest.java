package dev.pintail.jdbc.internal;

import static dev.pintail.jdbc.internal.Jdbc.assertFails;
import static dev.pintail.jdbc.internal.Jdbc.query;
import static dev.pintail.jdbc.internal.Jdbc.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A transaction commits everywhere or nowhere. */
class WholeCommitTest extends OnLake {
  private static final String TO_LAKE = "INSERT INTO t VALUES (1, 'a')";

  @Test
  void aLakeAndAnotherDatabaseCannotChangeTogether() throws SQLException {
    run(connection, "CREATE TABLE memory.keys (n INT PRIMARY KEY)");
    run(connection, "ATTACH '" + directory.resolve("plain.duckdb") + "' AS plain");
    connection.setAutoCommit(false);
    for (String other :
        List.of(
            "INSERT INTO memory.keys VALUES (1)",
            "CREATE TABLE plain.u (n INT)",
            "WITH added AS (INSERT INTO memory.keys VALUES (1) RETURNING n) FROM added")) {
      for (String both : List.of(TO_LAKE + ";" + other, other + ";" + TO_LAKE)) {
        assertThat(assertFails("25000", () -> run(connection, both)).getMessage())
            .contains("both a lake and another database");
        assertFails("25000", connection::commit);
        assertThat(ids()).isEmpty();
        assertThat(query(connection, "FROM memory.keys")).isEmpty();
      }
    }
  }

  @Test
  void temporaryTablesCommitWithTheLakeOrNotAtAll() throws SQLException {
    run(connection, "CREATE TEMP TABLE log (n INT)");
    run(connection, "BEGIN; INSERT INTO log VALUES (1);" + TO_LAKE + "; COMMIT");
    run(connection, "CALL lake.set_option('require_commit_message', true)");
    run(connection, "BEGIN; INSERT INTO log VALUES (2);" + TO_LAKE);
    assertFails("23000", () -> run(connection, "COMMIT"));
    assertThat(query(connection, "FROM log")).containsExactly("1");
    assertThat(ids()).containsExactly("1");
  }

  @Test
  void aStatementThatFailsHalfWayAbortsTheTransaction() throws SQLException {
    run(connection, "CREATE TABLE memory.numbers (n BIGINT)");
    connection.setAutoCommit(false);
    assertFails("42704", () -> run(connection, "FROM memory.missing"));
    assertFails("42000", () -> run(connection, "SELECT missing FROM memory.numbers"));
    assertFails(
        "22000",
        () ->
            run(
                connection,
                "INSERT INTO memory.numbers SELECT if(i < 9000, i, error('late')) FROM range(9001)"
                    + " r(i)"));
    assertFails("25000", connection::commit);
    assertThat(query(connection, "SELECT count(*) FROM memory.numbers")).containsExactly("0");
  }

  @Test
  void theRowsOfAProcedureAreKeptOnlyIfItCommits() throws IOException, SQLException {
    Path csv = Files.writeString(directory.resolve("rows.csv"), "id,name\n1,a\n");
    String load = " AS FROM lake.load('t', '" + csv + "')";
    assertFails("25000", () -> run(connection, "CREATE TABLE memory.report" + load));
    run(connection, "CALL lake.set_option('require_commit_message', true)");
    assertFails("23000", () -> run(connection, "CREATE TEMP TABLE report" + load));
    assertFails("42704", () -> run(connection, "FROM report"));
    assertThat(ids()).isEmpty();
  }

  @Test
  void aChangeInsideAStatementWaitsForTheLake() throws SQLException {
    run(connection, "CREATE TEMP TABLE queue AS SELECT NULL::INT AS id, 'a' AS name");
    run(connection, "ALTER TABLE t SET PARTITIONED BY (name)");
    assertThatThrownBy(
            () ->
                run(
                    connection,
                    "WITH taken AS (DELETE FROM queue RETURNING *) INSERT INTO t FROM taken"))
        .isInstanceOf(SQLException.class);
    assertThat(query(connection, "SELECT name FROM queue")).containsExactly("a");
  }
}
