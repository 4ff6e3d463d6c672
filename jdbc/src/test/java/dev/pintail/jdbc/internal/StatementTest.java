package dev.pintail.jdbc.internal;

import static dev.pintail.jdbc.internal.Jdbc.assertFails;
import static dev.pintail.jdbc.internal.Jdbc.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pintail.model.LakeException;
import java.sql.BatchUpdateException;
import java.sql.ResultSet;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.SQLIntegrityConstraintViolationException;
import java.sql.SQLSyntaxErrorException;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

class StatementTest extends OnLake {
  @Test
  void executeGivesEveryResultInOrder() throws SQLException {
    assertThat(
            statement.execute(
                "CREATE TABLE u (a INT); INSERT INTO u VALUES (1), (2); FROM u ORDER BY a; DELETE"
                    + " FROM u; SELECT ';'"))
        .isFalse();
    assertThat(statement.getUpdateCount()).isZero();
    assertThat(statement.getMoreResults()).isFalse();
    assertThat(statement.getLargeUpdateCount()).isEqualTo(2);
    assertThat(statement.getMoreResults()).isTrue();
    assertThat(statement.getUpdateCount()).isEqualTo(-1);
    ResultSet kept = statement.getResultSet();
    assertThat(statement.getMoreResults(Statement.KEEP_CURRENT_RESULT)).isFalse();
    assertThat(statement.getUpdateCount()).isEqualTo(2);
    assertThat(statement.getMoreResults()).isTrue();
    ResultSet last = statement.getResultSet();
    assertThat(statement.getMoreResults()).isFalse();
    assertThat(statement.getUpdateCount()).isEqualTo(-1);
    assertThat(last.isClosed()).isTrue();
    assertThat(kept.getStatement()).isSameAs(statement);
    assertThat(rows(kept)).containsExactly("1", "2");
  }

  @Test
  void queryAndUpdateGiveTheLastResult() throws SQLException {
    assertThat(
            statement.executeUpdate(
                "INSERT INTO t VALUES (1, 'a'); INSERT INTO t VALUES (2, 'b'), (3, 'c')"))
        .isEqualTo(2);
    assertThat(
            rows(
                statement.executeQuery(
                    "DELETE FROM t WHERE id = 2; SELECT name FROM t ORDER BY id")))
        .containsExactly("a", "c");
    assertThat(statement.executeUpdate("CALL ducklake_flush_inlined_data('lake')")).isZero();
    assertThat(statement.execute(" -- nothing")).isFalse();
  }

  @Test
  void scriptStopsAtItsFirstFailureAndTheStatementStaysUsable() throws SQLException {
    assertThatThrownBy(
            () ->
                statement.execute(
                    "INSERT INTO t (id) VALUES (1); INSERT INTO t (id) VALUES (NULL); INSERT INTO t"
                        + " (id) VALUES (3)"))
        .isInstanceOf(SQLIntegrityConstraintViolationException.class)
        .hasCauseInstanceOf(LakeException.class);
    assertThatThrownBy(() -> statement.execute("SELEC 1"))
        .isInstanceOf(SQLSyntaxErrorException.class);
    assertThatThrownBy(() -> statement.execute("SELECT 'x'::INT"))
        .isInstanceOf(SQLDataException.class);
    assertFails("07001", () -> statement.execute("SELECT ?"));
    assertThat(rows(statement.executeQuery("SELECT id FROM t"))).containsExactly("1");
  }

  @Test
  void wrongMethodFailsBeforeAnythingChanges() throws SQLException {
    assertFails("07005", () -> statement.executeQuery("INSERT INTO t (id) VALUES (1)"));
    assertFails(
        "07005", () -> statement.executeQuery("INSERT INTO t (id) VALUES (1); DROP TABLE t"));
    assertFails("07003", () -> statement.executeUpdate("INSERT INTO t (id) VALUES (1); FROM t"));
    assertThat(ids()).isEmpty();
    assertThat(
            rows(
                statement.executeQuery(
                    "CREATE TEMP TABLE s (a INT); INSERT INTO s VALUES (4) RETURNING a")))
        .containsExactly("4");
  }

  @Test
  void maxRowsCutsTheResult() throws SQLException {
    statement.setMaxRows(2);
    assertThat(rows(statement.executeQuery("FROM range(5)"))).containsExactly("0", "1");
    assertFails("22023", () -> statement.setMaxRows(-1));
  }

  @Test
  void batchReportsWhatRanBeforeAFailure() throws SQLException {
    statement.addBatch("INSERT INTO t (id) VALUES (1), (2)");
    statement.addBatch("CREATE TABLE u (a INT)");
    statement.addBatch("INSERT INTO t (id) VALUES (NULL)");
    statement.addBatch("DELETE FROM t");
    BatchUpdateException failure =
        (BatchUpdateException) assertFails("23000", statement::executeBatch);
    assertThat(failure.getUpdateCounts()).containsExactly(2, 0);
    assertThat(statement.executeBatch()).isEmpty();
    assertThat(ids()).containsExactly("1", "2");
  }

  @Test
  void closeOnCompletionWaitsForTheApplicationToCloseTheRows() throws SQLException {
    statement.closeOnCompletion();
    statement.executeQuery("SELECT 1");
    ResultSet second = statement.executeQuery("SELECT 2");
    assertThat(statement.isClosed()).isFalse();
    second.close();
    assertFails("HY010", () -> statement.execute("SELECT 3"));
  }

  @Test
  void timeoutStopsTheQueryAndNothingLater() throws SQLException {
    statement.setQueryTimeout(1);
    assertThatThrownBy(() -> statement.execute(Jdbc.ENDLESS))
        .isInstanceOf(SQLTimeoutException.class);
    statement.setQueryTimeout(0);
    connection.setAutoCommit(false);
    statement.execute("INSERT INTO t (id) FROM range(20)");
    connection.commit();
    assertThat(ids()).hasSize(20);
  }

  @Test
  void cancelStopsOnlyItsOwnStatement() throws Exception {
    Statement idle = connection.createStatement();
    assertThat(runWhile(idle::cancel, "SELECT count(hash(i)) FROM range(30000000) t(i)").get())
        .containsExactly("30000000");

    Future<List<String>> cancelled =
        runWhile(statement::cancel, Jdbc.ENDLESS + "; INSERT INTO t (id) VALUES (1); SELECT 1");
    assertThatThrownBy(cancelled::get)
        .cause()
        .isInstanceOfSatisfying(
            SQLException.class, e -> assertThat(e.getSQLState()).isEqualTo("57014"));
    assertThat(rows(statement.executeQuery("FROM t"))).isEmpty();
  }

  @Test
  void closingTheConnectionStopsItsQuery() throws Exception {
    Future<List<String>> stopped = runWhile(connection::close, Jdbc.ENDLESS);
    assertThatThrownBy(stopped::get).cause().isInstanceOf(SQLException.class);
  }

  @Test
  void missingFeaturesAreRefusedAsUnsupported() {
    assertFails("0A000", () -> connection.prepareCall("CALL f()"));
    assertFails(
        "0A000",
        () ->
            connection.createStatement(
                ResultSet.TYPE_SCROLL_INSENSITIVE, ResultSet.CONCUR_READ_ONLY));
    assertFails(
        "0A000", () -> statement.executeUpdate("DELETE FROM t", Statement.RETURN_GENERATED_KEYS));
    assertFails("0A000", () -> statement.executeQuery("FROM t").updateInt(1, 1));
  }

  private interface Disturbance {
    void cause() throws SQLException;
  }

  /** Runs a query on another thread, and disturbs it again and again until it ends. */
  private Future<List<String>> runWhile(Disturbance disturbance, String sql)
      throws SQLException, InterruptedException {
    FutureTask<List<String>> query = new FutureTask<>(() -> rows(statement.executeQuery(sql)));
    Thread thread = new Thread(query);
    thread.start();
    for (thread.join(20); !query.isDone(); thread.join(20)) {
      disturbance.cause();
    }
    return query;
  }
}
