package dev.pintail.sql.contract;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class IsolationTest extends OnEveryCatalog {
  @Test
  void transactionSeesItsOwnWritesAndNoOneElses() {
    run("CREATE TABLE tides (metres INT); INSERT INTO tides VALUES (1)");
    Client other = connect();
    long before = snapshot();
    run(
        "BEGIN; INSERT INTO tides VALUES (100); CREATE TABLE ports AS SELECT 'Hull' AS port FROM"
            + " range(20); DELETE FROM ports WHERE file_row_number > 0");
    other.expect("FROM tides", "1");
    other.fails("FROM ports", "42704", "ports");
    other.run("INSERT INTO tides VALUES (2)");
    expect("FROM tides, ports", "1|Hull", "100|Hull");
    run("COMMIT");
    other.expect("FROM tides, ports", "1|Hull", "2|Hull", "100|Hull");
    assertThat(snapshot()).isEqualTo(before + 2);
  }

  @Test
  void aRefusedRowAbortsWhoeverRefusesIt() {
    run("CREATE TABLE tides (metres INT NOT NULL); INSERT INTO tides VALUES (1)");
    for (String refused :
        List.of(
            "INSERT INTO tides VALUES (NULL)",
            "INSERT INTO tides SELECT nullif(range, 40) FROM range(50)",
            "UPDATE tides SET metres = NULL")) {
      run("BEGIN; INSERT INTO tides VALUES (2); SAVEPOINT before");
      client.fails(refused, "23000", "metres");
      client.fails("SELECT 1", "25000", "ROLLBACK");
      run("ROLLBACK TO before");
      expect("FROM tides", "1", "2");
      run("ROLLBACK");
    }
  }

  @Test
  void rollbackAndFailureLeaveNothing() {
    run("BEGIN; CREATE TABLE tides AS FROM range(50)");
    assertThat(files()).isNotEmpty();
    run("ROLLBACK");
    assertThat(files()).isEmpty();
    run("BEGIN; CREATE TABLE tides AS FROM range(50)");
    client.fails("INSERT INTO tides VALUES ('high')", "22000", "high");
    client.fails("SELECT 1", "25000", "ROLLBACK");
    run("COMMIT");
    assertThat(files()).isEmpty();
    assertThat(snapshot()).isZero();
  }
}
