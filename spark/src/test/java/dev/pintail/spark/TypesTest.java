package dev.pintail.spark;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each type of the format, in both directions. */
class TypesTest extends SparkOnLake {
  static final String COLUMNS =
      """
      (b BOOLEAN, i8 TINYINT, i16 SMALLINT, i32 INT, i64 BIGINT, i128 HUGEINT, u8 UTINYINT, u16 USMALLINT,
       u32 UINTEGER, u64 UBIGINT, f FLOAT, d DOUBLE, d9 DECIMAL(9,2), d18 DECIMAL(18,6), d38 DECIMAL(38,10),
       day DATE, t TIME, ttz TIMETZ, ts TIMESTAMP, ts_s TIMESTAMP_S, ts_ms TIMESTAMP_MS, ts_ns TIMESTAMP_NS,
       tstz TIMESTAMPTZ, span INTERVAL, s VARCHAR, bytes BLOB, j JSON, id UUID, list UINTEGER[][], m MAP(UUID, INT[]))
      """;
  static final String ROWS =
      """
      (true, -128, -32768, -2147483648, -9223372036854775808, -99999999999999999999999999999999999999, 255, 65535,
       4294967295, 18446744073709551615, 'nan', '-inf', -9999999.99, -0.000001, -1234567890123456789012345678.0123456789,
       '0001-01-01', '24:00:00', '01:02:03+05:30', '1969-12-31 23:59:59.999999', '1901-02-03 04:05:06',
       '1969-12-31 23:59:59.999', '1969-12-31 23:59:59.999999999', '2024-02-29 12:00:00+05:30',
       '-14 months 3 days 25:00:00.000001', 'Grüße 🦆', '\\x00\\xFF', '{"k":[1]}', 'ffffffff-0000-4000-8000-000000000001',
       [[4294967295, NULL], [], NULL], MAP {'00000000-0000-0000-0000-000000000001': [1, NULL]}),
      (false, 1, 2, 3, 4, 5, 6, 7, 8, 9, 0.1, 0.1, 1, 2, 3, 'infinity', '00:00:00.5', '01:02:03+00', '-infinity',
       '2200-01-01', 'infinity', '2200-01-01', 'infinity', '1 day', '', '', '[]', '00000000-0000-0000-0000-000000000000', [], MAP {})
      """;

  @ParameterizedTest(name = "inlining limit {0}")
  @ValueSource(ints = {0, 10})
  void everyValueSurvivesACopyThroughSpark(int limit) {
    embedded(
        "CALL lake.set_option('data_inlining_row_limit', %d)".formatted(limit),
        "CREATE TABLE t " + COLUMNS,
        "CREATE TABLE copy " + COLUMNS,
        "INSERT INTO t VALUES " + ROWS,
        "INSERT INTO t (b) VALUES (NULL)");

    assertThat(
            spark(
                "SELECT i128, u8, u16, u32, u64, string(day), t, ttz, string(ts), string(ts_ms),"
                    + " ts_ns, string(tstz), span, s, hex(bytes), j, id, list[0][0] FROM t WHERE"
                    + " b"))
        .containsExactly(
            "-99999999999999999999999999999999999999|255|65535|4294967295|18446744073709551615|0001-01-01|24:00:00|01:02:03+05:30|1969-12-31"
                + " 23:59:59.999999|1969-12-31 23:59:59.999|1969-12-31"
                + " 23:59:59.999999999|2024-02-29 06:30:00|-1 year -2 months 3 days"
                + " 25:00:00.000001|Grüße"
                + " 🦆|00FF|{\"k\":[1]}|ffffffff-0000-4000-8000-000000000001|4294967295");
    spark("INSERT INTO copy SELECT * FROM t");

    assertThat(embedded("SELECT CAST(COLUMNS(*) AS VARCHAR) FROM copy"))
        .hasSize(3)
        .isEqualTo(embedded("SELECT CAST(COLUMNS(*) AS VARCHAR) FROM t"));
    assertEnginesAgree("copy");
  }

  @Test
  @Tag("slow")
  void statisticsAreThoseOfTheEmbeddedEngine() {
    embedded(
        "CALL lake.set_option('data_inlining_row_limit', 0)",
        "CREATE TABLE t " + COLUMNS,
        "CREATE TABLE copy " + COLUMNS,
        "INSERT INTO t VALUES " + ROWS);
    spark("INSERT INTO copy SELECT /*+ COALESCE(1) */ * FROM t");

    String stats =
        "SELECT column_id, value_count, null_count, min_value, max_value, contains_nan FROM"
            + " __ducklake_metadata_lake.ducklake_file_column_stats WHERE column_id BETWEEN 2 AND"
            + " 28 AND table_id = ";
    assertThat(embedded(stats + 2)).hasSize(27).isEqualTo(embedded(stats + 1));
  }

  @Test
  @Tag("slow")
  void parquetVersion2IsReadAndWrittenWithEachCodec() {
    embedded(
        "CALL lake.set_option('parquet_version', 2)",
        "CREATE TABLE t AS SELECT i, i / 7 AS d, (i / 3)::FLOAT AS f, 's' || i AS s, uuid() AS id,"
            + " {a: [i / 9], u: i::UBIGINT} AS n FROM range(5000) r(i)");
    assertThat(
            embedded(
                "SELECT DISTINCT encodings FROM parquet_metadata('%s') WHERE path_in_schema = 'd'"
                    .formatted(storedFiles().get(0))))
        .containsExactly("BYTE_STREAM_SPLIT");
    for (String codec : List.of("zstd", "gzip", "lz4", "uncompressed")) {
      spark(
          "CALL system.set_option('parquet_compression', '%s')".formatted(codec),
          "INSERT INTO t SELECT * FROM t VERSION AS OF 1");
    }

    assertEnginesAgree("t");
    assertThat(
            embedded(
                "SELECT DISTINCT compression FROM parquet_metadata('%s/**/*.parquet')"
                    .formatted(directory)))
        .containsExactly("GZIP", "LZ4_RAW", "SNAPPY", "UNCOMPRESSED", "ZSTD");
  }

  @Test
  @Tag("slow")
  void variantsAndGeometriesPassBothWays() {
    embedded(
        "CREATE TABLE t (i INT, v VARIANT, g GEOMETRY)",
        "INSERT INTO t SELECT i, {a: i, b: 'x'}::VARIANT, 'POINT(1 2)'::GEOMETRY FROM range(2)"
            + " r(i)");
    spark(
        "INSERT INTO t SELECT 2, parse_json('[1,{\"c\":true}]'), g FROM t WHERE i = 0",
        "DELETE FROM t WHERE i = 0");

    assertThat(spark("SELECT i, to_json(v), length(g) FROM t"))
        .containsExactly("1|{\"a\":1,\"b\":\"x\"}|21", "2|[1,{\"c\":true}]|21");
    assertThat(embedded("SELECT i, v::JSON, g::VARCHAR FROM t"))
        .containsExactly("1|{\"a\":1,\"b\":\"x\"}|POINT (1 2)", "2|[1,{\"c\":true}]|POINT (1 2)");
    assertRefused("INSERT INTO t (g) VALUES (x'00')", "not well-known binary");
  }

  @ParameterizedTest(name = "inlining limit {0}")
  @ValueSource(ints = {0, 10})
  @Tag("slow")
  void aValueThatDoesNotFitIsRefused(int limit) {
    embedded(
        "CALL lake.set_option('data_inlining_row_limit', %d)".formatted(limit),
        "CREATE TABLE t " + COLUMNS);

    assertRefused("INSERT INTO t (u8) VALUES (256)", "not a valid UTINYINT");
    assertRefused("INSERT INTO t (u64) VALUES (-1)", "not a valid UBIGINT");
    assertRefused(
        "INSERT INTO t (ts_s) VALUES (TIMESTAMP_NTZ '2024-01-01 00:00:00.5')",
        "more fraction digits");
    assertRefused("INSERT INTO t (id) VALUES ('nope')", "not a valid UUID");
    assertRefused("INSERT INTO t (j) VALUES ('{')", "JSON");
    assertRefused("INSERT INTO t (s) VALUES (string(x'FF'))", "not valid UTF-8");
    assertThat(storedFiles()).isEmpty();

    embedded("INSERT INTO t (i128) VALUES (170141183460469231731687303715884105727)");
    assertRefused("SELECT i128 FROM t", "38 digits");
    assertRefused("CREATE TABLE u (span INTERVAL DAY)", "INTERVAL DAY");
    assertRefused("CREATE TABLE u (s STRING COLLATE UTF8_LCASE)", "UTF8_LCASE");
  }

  @Test
  @Tag("slow")
  void nullsAreFoundInTypesThatHaveNoBounds() {
    embedded(
        "CREATE TABLE t AS SELECT i, to_days(nullif(i::INT, 3)) AS span, CASE WHEN i <> 3 THEN"
            + " TIMETZ '01:00:00+00' END AS ttz, nullif(i, 3)::HUGEINT AS wide FROM range(20)"
            + " r(i)");

    assertRows("SELECT i FROM t WHERE span IS NULL AND ttz IS NULL AND wide IS NULL", "3");
    assertRows(
        "SELECT count(i) FROM t WHERE span IS NOT NULL AND ttz IS NOT NULL AND wide > 0", "18");
  }

  @Test
  @Tag("slow")
  void nanAndLongTextNeverHideARow() {
    spark(
        "CREATE TABLE t TBLPROPERTIES (data_inlining_row_limit = 0) AS SELECT /*+ COALESCE(1) */ *"
            + " FROM VALUES (1D, repeat('é', 2000)), (double('NaN'), repeat('é', 2000) || 'z'),"
            + " (-0D, 'a') AS v(d, s)");

    assertRows("SELECT count(d) FROM t WHERE d > 5", "1");
    assertRows("SELECT count(d) FROM t WHERE d = 0", "1");
    assertRows("SELECT count(d) FROM t WHERE s > '%s'".formatted("é".repeat(2000)), "1");
  }
}
