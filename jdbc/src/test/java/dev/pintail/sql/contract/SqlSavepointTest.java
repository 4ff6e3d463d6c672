package dev.pintail.sql.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class SqlSavepointTest extends OnOneCatalog {
  private static final String FAILING =
      "SELECT CASE WHEN range < 5000 THEN range ELSE error('boom') END FROM range(6000)";

  @BeforeEach
  void createTable() {
    run("CREATE TABLE t (i BIGINT)");
  }

  @AfterEach
  void dropSharedTable() {
    connect().run("DROP TABLE IF EXISTS memory.shared");
  }

  @Test
  void namesNestRepeatAndKeepTheirCaseInQuotes() {
    run("BEGIN; SAVEPOINT a; INSERT INTO t VALUES (1); SAVEPOINT A; INSERT INTO t VALUES (2)");
    run("SAVEPOINT \"A\"; INSERT INTO t VALUES (3); ROLLBACK WORK TO \"A\"");
    expect("FROM t", "1", "2");
    run("ROLLBACK TO \"a\"; INSERT INTO t VALUES (4); ROLLBACK TRANSACTION TO SAVEPOINT a");
    expect("FROM t", "1");
    client.fails("RELEASE \"A\"", "3B001", "\"A\" does not exist");
    run("RELEASE SAVEPOINT a; ROLLBACK TO a");
    expect("FROM t");
    run("SAVEPOINT savepoint; INSERT INTO t VALUES (5); RELEASE savepoint; COMMIT");
    expect("SELECT i AS release FROM t AS savepoint", "5");
    run("BEGIN");
    client.fails("ROLLBACK TO a", "3B001");
  }

  @Test
  void savepointsNeedATransactionAndAName() {
    for (String sql : List.of("SAVEPOINT a", "RELEASE a", "ROLLBACK TO a")) {
      client.fails(sql, "25P01", "BEGIN");
    }
    run("BEGIN; INSERT INTO t VALUES (1)");
    for (String sql : List.of("SAVEPOINT", "RELEASE a b", "ROLLBACK TO", "SAVEPOINT 'a'")) {
      client.fails(sql, "42601");
    }
    run("COMMIT");
    expect("FROM t", "1");
  }

  @Test
  void aFailureAbortsUntilRollbackTo() {
    run("BEGIN; INSERT INTO t FROM range(100)");
    List<String> now = rows("SELECT now()");
    run("SAVEPOINT s");
    for (String sql :
        List.of(
            "INSERT INTO t " + FAILING,
            "CREATE TABLE u AS " + FAILING,
            FAILING,
            "UPDATE t SET i = error('boom')")) {
      client.fails(sql, "22000", "boom");
      for (String next : List.of("SELECT 1", "SAVEPOINT other", "RELEASE s")) {
        client.fails(next, "25000", "aborted");
      }
      client.fails("ROLLBACK TO other", "3B001");
      client.fails("SELECT 1", "25000", "aborted");
      run("ROLLBACK TO s");
    }
    assertThat(rows("SELECT now()")).isEqualTo(now);
    run("COMMIT");
    expect("SELECT count(*) FROM t", "100");
    expect("SELECT table_name FROM duckdb_tables() WHERE temporary OR database_name = 'lake'", "t");
    assertThat(files()).hasSize(1);
  }

  @Test
  @Tag("slow")
  void aCancelledStatementIsUndoneToo() throws SQLException {
    run("BEGIN; INSERT INTO t FROM range(100); SAVEPOINT s");
    try (Statement statement = client.connection.createStatement()) {
      statement.setQueryTimeout(1);
      assertThatThrownBy(
              () ->
                  statement.execute(
                      "CREATE TABLE u AS SELECT sum(hash(range)) % 2 = 0 AS b FROM"
                          + " range(1000000000000)"))
          .isInstanceOfSatisfying(
              SQLException.class, e -> assertThat(e.getSQLState()).isEqualTo("57014"));
    }
    run("ROLLBACK TO s; INSERT INTO t FROM range(100); COMMIT");
    expect("SELECT count(*) FROM t", "200");
    client.fails("FROM u", "42704");
  }

  @Test
  void anOpenResultOutlivesTheRowsThatItReads() throws SQLException {
    run("BEGIN; SAVEPOINT s; INSERT INTO t FROM range(200000); INSERT INTO t FROM range(200000)");
    long count = 0;
    try (Statement statement = client.connection.createStatement();
        ResultSet rows = statement.executeQuery("FROM t")) {
      run("ROLLBACK TO s");
      while (rows.next()) {
        count++;
      }
    }
    assertThat(count).isEqualTo(400_000);
    assertThat(files()).isEmpty();
  }

  @Test
  void optionsLoadsMessagesAndFlushesAreUndone() {
    run("INSERT INTO t VALUES (1); COPY (SELECT 2 AS i) TO " + file("in.csv"));
    String load = "CALL ducklake_load('lake', 't', %s)".formatted(file("in.csv"));
    run("BEGIN; CALL set_commit_message('ana', 'kept'); INSERT INTO t VALUES (3); SAVEPOINT s");
    run("CALL set_commit_message('bo', 'undone'); CALL set_option('data_inlining_row_limit', 0)");
    run(load + "; CALL ducklake_flush_inlined_data('lake')");
    assertThat(files()).hasSize(2);
    run("ROLLBACK TO s; " + load + "; COMMIT");
    assertThat(files()).isEmpty();
    expect("FROM t", "1", "2", "3");
    expect("SELECT commit_message FROM snapshots() WHERE author IS NOT NULL", "kept");
    run(load);
    expect("FROM t", "1", "2", "3");
  }

  @Test
  void undoneChangesLeaveTheTransactionFreeToChangeAnotherDatabase() {
    run("ATTACH 'ducklake:sqlite:%s' AS other".formatted(directory.resolve("other.db")));
    run("CREATE TABLE other.o (i INT); CREATE TABLE memory.shared (i INT)");
    long snapshot = snapshot();
    run("BEGIN; SAVEPOINT s; INSERT INTO other.o FROM range(20); ROLLBACK TO s");
    run("INSERT INTO t FROM range(20)");
    client.fails("INSERT INTO other.o VALUES (1)", "25000", "only one lake");
    run("ROLLBACK TO s; INSERT INTO memory.shared VALUES (1); SAVEPOINT later");
    client.fails("INSERT INTO t FROM range(20)", "25000", "both a lake and another database");
    run("ROLLBACK TO later; COMMIT");
    expect("FROM other.o UNION ALL FROM t UNION ALL FROM memory.shared", "1");
    assertThat(snapshot()).isEqualTo(snapshot);
  }

  @Test
  void statementsThatFindNothingAreNoObstacle() {
    String nothing =
        """
        DROP TABLE IF EXISTS nope; DROP VIEW IF EXISTS lake.main.nope; DROP MACRO IF EXISTS nope;
        ALTER TABLE IF EXISTS nope RENAME TO other; SET VARIABLE v = 1; EXPLAIN ANALYZE FROM t;
        ANALYZE; PRAGMA version; CALL range(1); COPY t TO
        """
            + file("out.csv");
    run(
        "BEGIN; CREATE TEMP TABLE scratch (i INT); INSERT INTO t VALUES (1); SAVEPOINT s; "
            + nothing);
    client.fails("INSERT INTO nope VALUES (1)", "42704");
    client.fails("CREATE TABLE memory.shared (i INT)", "25000", "both a lake and another database");
    run("ROLLBACK TO s; COMMIT");
    expect("FROM t UNION ALL FROM scratch", "1");
  }

  @Test
  void temporaryTablesGoBackExactly() {
    run("CREATE TEMP TABLE \"K k\" (i INT PRIMARY KEY, twice AS (2 * i), s TEXT COLLATE NOCASE)");
    run("INSERT INTO \"K k\" VALUES (3, 'c'), (1, 'a')");
    run("BEGIN; INSERT INTO \"K k\" VALUES (2, 'b')");
    List<String> now = rows("SELECT now()");
    run("SAVEPOINT s");
    for (String change :
        List.of(
            "INSERT OR REPLACE INTO \"k K\" VALUES (1, 'x'), (9, 'y')",
            "UPDATE temp.main.\"K k\" SET i = i + 10",
            "TRUNCATE \"K k\"",
            "WITH gone AS (DELETE FROM \"K k\" RETURNING i) FROM gone",
            "MERGE INTO \"K k\" USING (SELECT 1 AS i) USING (i) WHEN MATCHED THEN DELETE",
            "CREATE TEMP TABLE t AS SELECT 7; ALTER TABLE t ADD j INT; DROP TABLE t; CREATE TEMP"
                + " VIEW t AS SELECT 8")) {
      run(change + "; ROLLBACK TO s");
      assertThat(rows("FROM \"K k\"")).as(change).containsExactly("3|6|c", "1|2|a", "2|4|b");
    }
    client.fails("INSERT INTO \"K k\" (i) SELECT (range + 10) % 5000 FROM range(6000)", "23000");
    run("ROLLBACK TO s; INSERT INTO \"K k\" VALUES (10, 'j'); INSERT INTO t SELECT i FROM \"K k\"");
    assertThat(rows("SELECT now()")).isEqualTo(now);
    run("COMMIT");
    expect("FROM lake.t", "1", "2", "3", "10");
    expect("SELECT i FROM \"K k\" WHERE s = 'A'", "1");
    expect("SELECT table_name FROM information_schema.tables WHERE table_catalog = 'temp'", "K k");
  }

  @Test
  void otherChangesOutsideTheLakeAreUndoneIfNoneCameBefore() {
    run("CREATE TEMP TABLE old AS SELECT 1 AS i; BEGIN; INSERT INTO t FROM old; SAVEPOINT s");
    run("ALTER TABLE old RENAME TO new; CREATE TEMP MACRO m() AS 1; ROLLBACK TO s");
    client.fails("SELECT m()", "42704");
    run("INSERT INTO t FROM old; COMMIT");
    expect("FROM t", "1", "1");
  }

  @Test
  void whatCannotBeUndoneExactlyIsRefusedAndNothingIsLost() {
    run(
        "CREATE TEMP TABLE parent (i INT PRIMARY KEY); CREATE TEMP TABLE child (i INT REFERENCES"
            + " parent (i))");
    run("BEGIN; SAVEPOINT first; CREATE TEMP TABLE scratch (i INT); SAVEPOINT s");
    run(
        "INSERT INTO t VALUES (1); DROP TABLE scratch; SAVEPOINT tied; INSERT INTO parent VALUES"
            + " (1)");
    client.fails("ROLLBACK TO tied", "0A000", "\"parent\"", "foreign keys", "Nothing was undone");
    client.fails("ROLLBACK TO s", "0A000", "definition of \"scratch\"");
    expect("FROM t UNION ALL FROM parent", "1", "1");
    run("ROLLBACK TO first");
    expect("FROM t UNION ALL FROM parent");

    run(
        "ROLLBACK; BEGIN; CREATE TABLE memory.shared (i INT); SAVEPOINT s; INSERT INTO"
            + " memory.shared VALUES (1)");
    client.fails("ROLLBACK TO s", "0A000", "\"shared\", which is not a temporary table");
    run("COMMIT");
    expect("FROM memory.shared", "1");
  }
}
