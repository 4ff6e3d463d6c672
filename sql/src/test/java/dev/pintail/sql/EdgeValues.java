package dev.pintail.sql;

import java.util.List;

/** Values at which a file's bounds or partition could mislead, by type. */
@SuppressWarnings("ImmutableEnumChecker") // The lists are unmodifiable.
enum EdgeValues {
  INTEGERS(
      "INTEGER",
      List.of("BIGINT", "HUGEINT", "DOUBLE", "DECIMAL(18, 2)", "DECIMAL(30, 2)"),
      List.of("-2147483648", "-1", "0", "9", "10", "100", "16777217", "2147483647"),
      List.of(
          "{c} > 9.5",
          "{c} = 10.0",
          "{c} < 3000000000",
          "{c}::VARCHAR < '9'",
          "{c}::FLOAT = 16777216")),
  UNSIGNED(
      "UINTEGER",
      List.of("UBIGINT", "BIGINT"),
      List.of("0", "9", "10", "2147483648", "4294967295"),
      List.of("{c} > -1", "{c} >= 2147483648", "{c} IN (0, 9, 10, 11, 12, 13, 14)")),
  FLOATS(
      "FLOAT",
      List.of("DOUBLE"),
      List.of("nan", "inf", "-inf", "0.0", "-0.0", "0.1", "-0.1", "1e-45", "3.4028235e38"),
      List.of("isnan({c})", "{c} = 0", "{c} > 0.1", "{c} <= 0.1::DOUBLE", "{c} > 1e300")),
  DOUBLES(
      "DOUBLE",
      List.of(),
      List.of(
          "nan",
          "-nan",
          "inf",
          "0.0",
          "-0.0",
          "0.1",
          "5e-324",
          "-1e308",
          "2417851639229258349412352"),
      List.of("{c} < 0", "{c} >= 0", "TRY_CAST({c} AS FLOAT) = 0.1::FLOAT", "-{c} < 0")),
  DECIMALS(
      "DECIMAL(9, 2)",
      List.of("DECIMAL(18, 4)", "DECIMAL(38, 2)", "DOUBLE"),
      List.of("-9999999.99", "-0.01", "0", "0.10", "9.99", "10", "9999999.99"),
      List.of("{c} > 9.985", "{c} = 0.1", "{c}::INTEGER = 10", "{c} < 1e1")),
  TEXTS(
      "VARCHAR",
      List.of(),
      List.of(
          "",
          " ",
          "NULL",
          "a",
          "A",
          "a%b",
          "it''s",
          "é",
          "ｚ",
          "🦆",
          "a\\b",
          "x".repeat(300),
          "x".repeat(300) + "y",
          "x" + "é".repeat(200)),
      List.of(
          "{c} LIKE 'a%'",
          "{c} LIKE 'x%y'",
          "{c} LIKE 'é%'",
          "{c} LIKE '_'",
          "{c} ILIKE 'a'",
          "starts_with({c}, 'xé')",
          "{c} NOT LIKE 'x%'",
          "{c} COLLATE NOCASE = 'a'",
          "{c} > 'x'",
          "upper({c}) = 'A'")),
  BLOBS(
      "BLOB",
      List.of(),
      List.of("", "\\x00", "A", "41", "\\x7F", "\\x80", "\\xFF\\xFF"),
      List.of("octet_length({c}) = 1")),
  UUIDS(
      "UUID",
      List.of(),
      List.of(
          "00000000-0000-0000-0000-000000000000",
          "7fffffff-ffff-ffff-ffff-ffffffffffff",
          "80000000-0000-0000-8000-000000000000",
          "ffffffff-ffff-ffff-ffff-ffffffffffff"),
      List.of("{c}::VARCHAR > '8'")),
  BOOLEANS(
      "BOOLEAN", List.of(), List.of("true", "false"), List.of("{c}", "NOT {c}", "{c} IS NOT TRUE")),
  INTERVALS(
      "INTERVAL",
      List.of(),
      List.of("1 month", "30 days", "720 hours", "1 day", "-1 day", "1 microsecond"),
      List.of("{c} = INTERVAL 1 MONTH")),
  DATES(
      "DATE",
      List.of("TIMESTAMP"),
      List.of(
          "-infinity",
          "0044-03-15 (BC)",
          "1969-12-31",
          "2023-12-31",
          "2024-01-01",
          "10000-01-01",
          "infinity"),
      Temporal.CONDITIONS),
  TIMESTAMPS("TIMESTAMP", List.of("TIMESTAMPTZ"), Temporal.TIMES, Temporal.CONDITIONS),
  SECONDS("TIMESTAMP_S", List.of("TIMESTAMP"), Temporal.TIMES, Temporal.CONDITIONS),
  INSTANTS("TIMESTAMPTZ", List.of(), Temporal.TIMES, Temporal.CONDITIONS);

  final String firstType;
  final List<String> widerTypes;

  /** As they stand between quotes. */
  final List<String> texts;

  /** Conditions on the column {c}, besides plain comparisons. */
  final List<String> conditions;

  EdgeValues(
      String firstType, List<String> widerTypes, List<String> texts, List<String> conditions) {
    this.firstType = firstType;
    this.widerTypes = widerTypes;
    this.texts = texts;
    this.conditions = conditions;
  }

  boolean isTemporal() {
    return conditions.equals(Temporal.CONDITIONS);
  }

  /** Ways to partition by the column c. */
  List<String> partitions() {
    return isTemporal()
        ? List.of("c", "bucket(4, c)", "year(c)", "year(c), month(c)", "day(c)", "hour(c)")
        : List.of("c", "bucket(4, c)", "bucket(7, c)", "bucket(2, id)");
  }

  private static final class Temporal {
    static final List<String> TIMES =
        List.of(
            "-infinity",
            "1800-01-01 00:00:00",
            "1969-12-31 23:59:59.999999",
            "2023-12-31 23:30:00",
            "2024-01-01 00:00:00",
            "2024-01-01 05:00:00",
            "2024-11-03 01:30:00",
            "infinity");
    static final List<String> CONDITIONS =
        List.of(
            "year({c}) = 2024",
            "year({c}) < 2024",
            "year({c}) >= 2024",
            "month({c}) = 12",
            "{c}::DATE = DATE '2024-01-01'",
            "date_trunc('month', {c}) = DATE '2023-12-01'",
            "{c} >= DATE '2024-01-01'",
            "{c} < TIMESTAMP '2024-01-01 00:00:01'",
            "{c} <= TIMESTAMPTZ '2024-01-01 00:00:00+00'");
  }
}
