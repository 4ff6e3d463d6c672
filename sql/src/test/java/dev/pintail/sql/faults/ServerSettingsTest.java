package dev.pintail.sql.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.testkit.TestPostgres;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** No setting or encoding of a PostgreSQL database may change a value. */
class ServerSettingsTest {
  private static final List<String> SETTINGS =
      List.of(
          "extra_float_digits = -3",
          "DateStyle = 'German, DMY'",
          "IntervalStyle = sql_standard",
          "TimeZone = 'Asia/Kathmandu'",
          "bytea_output = escape",
          "standard_conforming_strings = off",
          "client_encoding = LATIN1",
          "search_path = nowhere",
          "default_transaction_isolation = serializable",
          "synchronous_commit = off",
          "statement_timeout = 100",
          "transaction_timeout = 2000",
          "array_nulls = off",
          "transform_null_equals = on",
          "quote_all_identifiers = on");
  private static final String COLUMNS =
      "(f FLOAT, d DOUBLE, i INTERVAL, t TIMESTAMPTZ, day DATE, b BLOB, s VARCHAR, l VARCHAR[])";
  private static final String ROW =
      "(1234567, '0.30000000000000004', '-1 month 2 days -00:00:03', '2024-02-01 03:04:05.678+00',"
          + " '2024-02-01', 'a\\x00\\x5C\\xFF', 'é\\日', ['\\', NULL, 'NULL'])";

  private final TestPostgres server = TestPostgres.shared();

  @TempDir Path directory;

  @Test
  void valuesAreExactInlinedFlushedAndCopied() {
    String database = server.newDatabase();
    server.run(
        "postgres",
        SETTINGS.stream()
            .map(setting -> "ALTER DATABASE %s SET %s".formatted(database, setting))
            .toArray(String[]::new));
    try (LocalWriter lake = LocalWriter.on(Site.local(server.location(database), directory))) {
      lake.run("CREATE TABLE memory.t " + COLUMNS, "INSERT INTO memory.t VALUES " + ROW);
      List<String> expected = lake.query("SELECT CAST(t AS VARCHAR), 6 FROM memory.t t");
      String query = "SELECT CAST(t AS VARCHAR), count(*) FROM %s.t t GROUP BY ALL";
      lake.run("CREATE TABLE t " + COLUMNS, "CREATE TABLE plain (f FLOAT)");
      for (int turn = 0; turn < 6; turn++) {
        lake.run("INSERT INTO t VALUES " + ROW);
      }
      // With no interval, the later of these are of one request.
      for (int turn = 0; turn < 6; turn++) {
        lake.run("INSERT INTO plain VALUES (123456%s)".formatted(turn));
      }
      assertThat(lake.query(query.formatted("lake"))).isEqualTo(expected);
      assertThat(lake.query("SELECT sum(f::INTEGER - 1234560) FROM plain")).containsExactly("15");
      assertThat(
              lake.query(
                  "SELECT DISTINCT f::INTEGER FROM"
                      + " __ducklake_metadata_lake.ducklake_inlined_data_1_1"))
          .containsExactly("1234567");

      String copy = "sqlite:" + directory.resolve("copy.db");
      lake.run(
          "CALL ducklake_copy('lake', '%s')".formatted(copy),
          "CALL ducklake_flush_inlined_data('lake')",
          "ATTACH 'ducklake:%s' AS twin".formatted(copy));
      assertThat(lake.query(query.formatted("lake"))).isEqualTo(expected);
      assertThat(lake.query(query.formatted("twin"))).isEqualTo(expected);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"LATIN1", "WIN1252", "SQL_ASCII"})
  void anyTextCanBeInsertedWhateverTheEncoding(String encoding) {
    try (LocalWriter lake = LocalWriter.on(siteIn(encoding))) {
      lake.run("CREATE TABLE t (s VARCHAR, l VARCHAR[])", "ALTER TABLE t SET PARTITIONED BY (s)");
      List<String> texts = List.of("a", "b", "c", "d", "e", "é", "日本", "🦆", "f");
      for (String text : texts) {
        lake.run("INSERT INTO t VALUES ('%1$s', ['%1$s'])".formatted(text));
      }
      lake.run("INSERT INTO t SELECT 'あ', ['あ'] FROM range(20)");
      for (String step : List.of("SELECT 1", "CHECKPOINT lake")) {
        lake.run(step);
        for (String text : texts) {
          assertThat(lake.query("SELECT l[1] FROM t WHERE s = '%s'".formatted(text)))
              .containsExactly(text);
        }
        assertThat(lake.query("SELECT count(*), max(s) FROM t WHERE s > 'z'"))
            .containsExactly("23|🦆");
      }
    }
  }

  @Test
  void aNameThatTheDatabaseCannotHoldIsRefusedWithTheCause() {
    try (LocalWriter lake = LocalWriter.on(siteIn("LATIN1"))) {
      lake.run("CREATE TABLE t (i INTEGER)");
      for (String sql : List.of("CREATE TABLE 日本 (i INTEGER)", "COMMENT ON TABLE t IS '日本'")) {
        assertThatThrownBy(() -> lake.run(sql))
            .hasMessageContainingAll("a name, a comment", "LATIN1")
            .isInstanceOfSatisfying(
                LakeException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.INVALID_VALUE));
      }
      assertThat(lake.query("SHOW TABLES")).containsExactly("t");
    }
  }

  private Site siteIn(String encoding) {
    String options = "ENCODING '%s' LOCALE 'C' TEMPLATE template0".formatted(encoding);
    return Site.local(server.location(server.newDatabase(options)), directory);
  }
}
