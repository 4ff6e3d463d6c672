package dev.pintail.sql.contract;

import dev.pintail.model.ErrorCode;
import org.junit.jupiter.api.Test;

/** How SQL's calls reach the procedures. */
class ProcedureCallTest extends OnOneCatalog {
  private static final String TWO_FILES =
      "CREATE TABLE t AS FROM range(20) r(k); INSERT INTO t FROM range(20, 40)";

  @Test
  void anArgumentGoesByItsPlaceOrItsName() {
    run(TWO_FILES + "; CREATE TABLE other (k INT); DELETE FROM t WHERE k < 3");
    expect("SELECT snapshot_id FROM snapshots('t')", "1", "2", "4");
    expect(
        "SELECT record_count, deleted_count FROM ducklake_list_data_files('lake', \"table\" =>"
            + " 't')",
        "20|3",
        "20|0");
    refused("FROM snapshots('t', \"table\" => 't')", "22023", "table once");
    client.fails(
        "FROM list_files()", ErrorCode.INVALID_STATEMENT.sqlState(), "table must be given");
    client.fails(
        "FROM verify(1)", ErrorCode.INVALID_STATEMENT.sqlState(), "0 positional arguments");
  }

  @Test
  void aCheckpointDoesNotConflictWithWhatItsTransactionDoesAfterwards() {
    run(TWO_FILES + "; BEGIN; CHECKPOINT; DELETE FROM t WHERE k < 15; COMMIT");
    expect("SELECT count(*), count(DISTINCT filename) FROM t", "25|1");
  }

  @Test
  void theBareFunctionCheckpointIsDuckDbs() {
    run(TWO_FILES + "; CALL checkpoint('memory')");
    expect("SELECT file_count FROM table_info()", "2");
    run("CALL lake.checkpoint()");
    expect("SELECT file_count FROM table_info()", "1");
  }
}
