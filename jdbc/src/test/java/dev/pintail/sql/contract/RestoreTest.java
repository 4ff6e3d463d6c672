package dev.pintail.sql.contract;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RestoreTest extends OnOneCatalog {
  private static final String DEFINITION =
      "SELECT column_name, data_type, is_nullable, column_default, comment FROM duckdb_columns()"
          + " WHERE database_name = 'lake' AND table_name = 't' ORDER BY column_index";

  @Test
  void rowsComeBackWithTheirIdsAsANewSnapshot() {
    run(
        """
        CREATE TABLE t AS SELECT range AS k, 0 AS v FROM range(100);
        DELETE FROM t WHERE k < 20; UPDATE t SET v = 1 WHERE k >= 97; INSERT INTO t VALUES (100, 0)
        """);
    List<List<String>> past = history("t", 1);
    expect("CALL lake.restore_table('t', version => 1)", "main|t|20|3|1|unchanged");
    expect("SELECT count(*), bool_and(rowid = k), sum(v) FROM t", "100|true|0");
    assertThat(history("t", 1))
        .hasSize(5)
        .startsWith(past.get(0), past.get(1), past.get(2), past.get(3));
    expect("SELECT commit_message FROM log(max_count => 1)", "Restore main.t to snapshot 1");
    expect("CALL restore_table('t', version => 1)", "main|t|0|0|0|unchanged");
    assertThat(snapshot()).isEqualTo(5);
  }

  @Test
  void valuesThatOnlyCompareEqualAreRestoredToo() {
    run(
        """
        CREATE TABLE t AS FROM (VALUES (1, 0.0::DOUBLE, INTERVAL 1 MONTH, 'a'), (2, 0, INTERVAL 1 MONTH, 'a'),
          (3, 0, INTERVAL 1 MONTH, NULL), (4, 'nan', NULL, 'a')) v(k, d, i, s);
        UPDATE t SET d = '-0.0' WHERE k = 1; UPDATE t SET i = INTERVAL 30 DAY WHERE k = 2;
        UPDATE t SET s = 'NULL' WHERE k = 3; UPDATE t SET s = s WHERE k = 4
        """);
    expect("CALL restore_table('t', version => 1)", "main|t|0|3|0|unchanged");
    expect(
        "SELECT d::VARCHAR, i::VARCHAR, s FROM t",
        "0.0|1 month|a",
        "0.0|1 month|a",
        "0.0|1 month|null",
        "nan|null|a");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "ALTER TABLE t ADD COLUMN x INT; ALTER TABLE t RENAME note TO remark | restored",
        "ALTER TABLE t ADD COLUMN box.b INT; ALTER TABLE t RENAME box.a TO c | restored",
        "ALTER TABLE t DROP COLUMN note; ALTER TABLE t ADD COLUMN note VARCHAR | re-created",
        "ALTER TABLE t ALTER k TYPE BIGINT; INSERT INTO t (k) VALUES (5000000000) | re-created",
        "DROP TABLE t | re-created",
        "CREATE OR REPLACE TABLE t AS SELECT 1 AS other | re-created",
        "ALTER TABLE t RENAME TO u | re-created"
      })
  void theDefinitionComesBackAndOutlivesExpiry(String damage, String how) {
    run(
        """
        CREATE TABLE t (k INT NOT NULL, part INT, note VARCHAR DEFAULT 'none', box STRUCT(a INT));
        ALTER TABLE t SET PARTITIONED BY (part); ALTER TABLE t SET SORTED BY (k DESC);
        COMMENT ON TABLE t IS 'kept'; COMMENT ON COLUMN t.note IS 'free text';
        CALL set_option('parquet_compression', 'zstd', table_name => 't');
        INSERT INTO t SELECT range, range % 2, 'n' || range, {a: range} FROM range(30)
        """);
    long good = snapshot();
    List<String> definition = rows(DEFINITION);
    List<String> contents = rows("FROM t ORDER BY k");
    run(
        """
        ALTER TABLE t RESET PARTITIONED BY; ALTER TABLE t RESET SORTED BY; ALTER TABLE t ALTER k DROP NOT NULL;
        ALTER TABLE t ALTER note DROP DEFAULT; COMMENT ON TABLE t IS NULL; COMMENT ON COLUMN t.note IS 'other';
        INSERT INTO t (k) VALUES (NULL); DELETE FROM t WHERE k < 15;
        """
            + damage);
    long damaged = snapshot();

    expect("SELECT definition FROM restore_table('t', version => %d)".formatted(good), how);
    assertThat(snapshot()).isEqualTo(damaged + 1);
    run("CALL expire_snapshots(older_than => now()); CALL cleanup_old_files(cleanup_all => true)");
    reopen();
    assertThat(rows(DEFINITION)).isEqualTo(definition);
    assertThat(rows("FROM t ORDER BY k")).isEqualTo(contents);
    expect("SELECT comment FROM duckdb_tables() WHERE table_name = 't'", "kept");
    expect("SELECT partitioned_by FROM health() WHERE table_name = 't' AND NOT dropped", "part");
    expect("SELECT value FROM options() WHERE scope_entry = 'main.t'", "zstd");
    expect("FROM verify()");
    refused("INSERT INTO t (k) VALUES (NULL)", "23000", "NOT NULL");
    run("INSERT INTO t (k, part) SELECT range, 7 FROM range(20)");
    expect("SELECT k FROM t WHERE part = 7 AND file_row_number = 0", "19");
  }

  @Test
  void onlyTheNamedTableChanges() {
    run(
        "CREATE SCHEMA s; CREATE TABLE s.t AS FROM range(3) r(k); ALTER TABLE s.t RENAME TO u;"
            + " INSERT INTO s.u VALUES (3)");
    run("CALL lake.s.restore_table('T', version => 2)");
    expect("SELECT (SELECT count(*) FROM s.t), (SELECT count(*) FROM s.u)", "3|4");
    // A table is also found by the name that it has now.
    expect("CALL restore_table('u', schema => 's', version => 2)", "s|u|0|0|1|unchanged");
    run("DROP SCHEMA s CASCADE");
    String time = rows("SELECT snapshot_time FROM snapshots() WHERE snapshot_id = 4").get(0);
    expect(
        "CALL restore_table('u', schema => 's', timestamp => '%s')".formatted(time),
        "s|u|4|0|0|re-created");
  }

  @Test
  void itIsPartOfItsTransaction() {
    run("CREATE TABLE t AS FROM range(20) r(k); DELETE FROM t WHERE k < 2");
    run(
        "BEGIN; INSERT INTO t FROM range(50, 70); DELETE FROM t WHERE k = 9; CALL"
            + " restore_table('t', version => 1)");
    expect("SELECT count(*), sum(k) FROM t", "20|190");
    run("ROLLBACK");
    expect("SELECT count(*) FROM t", "18");
    assertThat(files()).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"INSERT INTO t SELECT max(k) + 1 FROM t", "DELETE FROM t WHERE k < 15"})
  void aRivalsRowsAreAConflict(String rival) {
    turnOffInlining();
    run("CREATE TABLE t AS FROM range(20) r(k); INSERT INTO t FROM range(20, 40)");
    run("BEGIN; CALL restore_table('t', version => 1)");
    connect().run(rival);
    client.fails("COMMIT", "40001");
  }

  @Test
  void aBlindAppendComesAfterIt() {
    run("CREATE TABLE t AS FROM range(20) r(k); INSERT INTO t FROM range(20, 40)");
    run("BEGIN; CALL restore_table('t', version => 1)");
    connect().run("INSERT INTO t VALUES (99)");
    run("COMMIT");
    expect("SELECT count(*), sum(k) FROM t", "21|289");
  }

  @Test
  void onlyFilesThatDifferAreRead() throws IOException {
    run("CREATE TABLE t AS FROM range(20) r(k)");
    Files.delete(data.resolve(files().get(0)));
    run("INSERT INTO t FROM range(20, 40); INSERT INTO t FROM range(40, 60)");
    expect("SELECT count(*) FROM diff('t', 1, 3)", "40");
    expect("CALL revert(2)", "main|t|0|0|20");
    expect("CALL restore_table('t', version => 1)", "main|t|0|0|20|unchanged");
  }

  @Test
  void badCallsChangeNothing() {
    run(
        "CREATE TABLE t (k INT); DROP TABLE t; CREATE VIEW t AS SELECT 1; CALL"
            + " expire_snapshots(versions => [2])");
    refused("CALL restore_table('t')", "22023", "version");
    refused("CALL restore_table('t', version => 1, timestamp => now())", "22023", "not both");
    refused("CALL restore_table('t', version => 0)", "42704", "does not exist at version 0");
    refused("CALL restore_table('t', version => 2)", "72000", "expired");
    refused("CALL restore_table('t', version => 1)", "42710", "View");
    reopen("READ_ONLY");
    refused("CALL restore_table('t', version => 1)", "25006");
  }
}
