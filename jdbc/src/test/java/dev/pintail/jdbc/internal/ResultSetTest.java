package dev.pintail.jdbc.internal;

import static dev.pintail.jdbc.internal.Jdbc.assertFails;
import static dev.pintail.jdbc.internal.Jdbc.query;
import static dev.pintail.jdbc.internal.Jdbc.run;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.sql.Array;
import java.sql.Connection;
import java.sql.Date;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Struct;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Calendar;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs in a JVM zone that skips 02:30 on 8 March 2020. */
class ResultSetTest {
  private static final TimeZone USUAL_ZONE = TimeZone.getDefault();
  private static Connection connection;

  @BeforeAll
  static void connect() throws SQLException {
    TimeZone.setDefault(TimeZone.getTimeZone("America/New_York"));
    connection = DriverManager.getConnection("jdbc:pintail:");
    run(connection, "SET TimeZone = 'UTC'");
  }

  @AfterAll
  static void disconnect() throws SQLException {
    TimeZone.setDefault(USUAL_ZONE);
    connection.close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "1e30",
        "1e-7::FLOAT",
        "'-inf'::DOUBLE",
        "0.00000001",
        "0.5::DECIMAL(1,1)",
        "DATE '-infinity'",
        "DATE '0044-03-15 (BC)'",
        "TIME '24:00:00'",
        "'24:00:00'::TIME_NS",
        "TIMETZ '12:00:00+02'",
        "TIMETZ '00:00:01-00:30:15'",
        "TIMESTAMP '2020-03-08 02:30:00'",
        "TIMESTAMP '1582-10-10'",
        "TIMESTAMP '1969-12-31 23:59:59.5'",
        "'infinity'::TIMESTAMP_S",
        "'-infinity'::TIMESTAMP_NS",
        "TIMESTAMPTZ 'infinity'",
        "TIMESTAMPTZ '2020-03-08 07:30:00+01'",
        "{'a': [1e30], 'b': DATE 'infinity'}::VARIANT",
        "'x'::VARIANT",
        "'POINT(1 2)'::GEOMETRY",
        "'{\"a\": 1}'::JSON",
        "(1, 'a b')",
        "NULL"
      })
  void textIsWhatTheEnginePrints(String expression) throws SQLException {
    ResultSet row = firstRow("SELECT v, v::VARCHAR FROM (SELECT %s AS v)".formatted(expression));
    assertThat(row.getString(1)).isEqualTo(row.getString(2));
  }

  @Test
  void limitsOfEveryTypeAreReadAndPrintedRightly() throws SQLException {
    assertThat(query(connection, "FROM test_all_types()"))
        .isEqualTo(query(connection, "SELECT COLUMNS(*)::VARCHAR FROM test_all_types()"));

    ResultSet rows =
        connection
            .createStatement()
            .executeQuery("SELECT * EXCLUDE (time_ns) FROM test_all_types()");
    ResultSetMetaData columns = rows.getMetaData();
    while (rows.next()) {
      for (int i = 1; i <= columns.getColumnCount(); i++) {
        Object value = rows.getObject(i);
        assertThat(rows.wasNull()).isEqualTo(value == null);
        if (value != null && !(value instanceof LocalDateTime)) {
          assertThat(value)
              .as(columns.getColumnName(i))
              .isInstanceOf(JdbcType.of(columns.getColumnTypeName(i)).javaClass());
        }
      }
    }
  }

  @Test
  void timestampThatTheOldClassCannotHoldIsNeverShifted() throws SQLException {
    LocalDateTime skipped = LocalDateTime.parse("2020-03-08T02:30");
    ResultSet row =
        firstRow(
            "SELECT t, t + INTERVAL 1 DAY, {'a': [t]}, TIMESTAMP 'infinity' FROM (SELECT TIMESTAMP"
                + " '2020-03-08 02:30:00' AS t)");
    assertThat(row.getObject(1)).isEqualTo(skipped);
    assertFails("22008", () -> row.getTimestamp(1));
    assertThat(row.getTimestamp(1, Calendar.getInstance(TimeZone.getTimeZone("UTC"))).toInstant())
        .isEqualTo(skipped.toInstant(ZoneOffset.UTC));
    assertThat(row.getObject(2)).isEqualTo(Timestamp.valueOf("2020-03-09 02:30:00"));
    assertThat((Object[]) ((Array) ((Struct) row.getObject(3)).getAttributes()[0]).getArray())
        .containsExactly(skipped);
    assertThat(row.getObject(4)).isEqualTo(LocalDateTime.MAX);
    assertFails("22008", () -> row.getDate(4));
  }

  @Test
  void zonedTimestampIsTheSameInstantThroughEveryGetter() throws SQLException {
    Instant instant = Instant.parse("2020-03-08T02:30:00Z");
    ResultSet row =
        firstRow("SELECT TIMESTAMPTZ '2020-03-08 02:30:00+00', '2020-03-08 03:30:00+01'");
    assertThat(row.getObject(1)).isEqualTo(instant.atOffset(ZoneOffset.UTC));
    for (int column = 1; column <= 2; column++) {
      assertThat(row.getObject(column, Instant.class)).isEqualTo(instant);
      assertThat(row.getTimestamp(column).toInstant()).isEqualTo(instant);
      assertThat(row.getDate(column)).isEqualTo(Date.valueOf("2020-03-07"));
      assertThat(row.getTime(column)).isEqualTo(Time.valueOf("21:30:00"));
    }
  }

  @Test
  void numbersConvertOrFailButNeverWrap() throws SQLException {
    ResultSet row =
        firstRow(
            "SELECT 5000000000 AS big, 18446744073709551615::UBIGINT AS huge, ' 12 ' AS text, -2.75"
                + " AS fraction, 'nan'::DOUBLE AS nan, pow(2, 62) AS power, NULL::INT AS nothing");
    assertThat(row.getLong("BIG")).isEqualTo(5_000_000_000L);
    assertFails("22003", () -> row.getInt("big"));
    assertFails("22003", () -> row.getLong("huge"));
    assertFails("22018", () -> row.getLong("nan"));
    assertThat(row.getBigDecimal("huge")).isEqualTo("18446744073709551615");
    assertThat(row.getByte("text")).isEqualTo((byte) 12);
    assertThat(row.getInt("fraction")).isEqualTo(-2);
    assertThat(row.getDouble("fraction")).isEqualTo(-2.75);
    assertThat(row.getLong("power")).isEqualTo(1L << 62);
    assertThat(row.wasNull()).isFalse();
    assertThat(row.getInt("nothing")).isZero();
    assertThat(row.wasNull()).isTrue();
  }

  @Test
  void objectsAreOfStandardClasses() throws SQLException {
    ResultSet row =
        firstRow(
            "SELECT 'a'::BLOB, '[1]'::JSON, MAP {'k': DATE 'infinity'}, 1.5::VARIANT,"
                + " union_value(day := DATE '-infinity'), [1, NULL]");
    assertThat(row.getObject(1)).isEqualTo(new byte[] {'a'});
    assertThat(row.getBinaryStream(1)).hasBinaryContent(new byte[] {'a'});
    assertThat(row.getObject(2)).isEqualTo("[1]");
    assertThat(row.getObject(3)).isEqualTo(Map.of("k", LocalDate.MAX));
    assertThat(row.getObject(4)).isEqualTo(new BigDecimal("1.5"));
    assertThat(row.getObject(5)).isEqualTo(LocalDate.MIN);
    assertThat(row.getArray(6).getBaseType()).isEqualTo(Types.INTEGER);
    assertThat((Object[]) row.getArray(6).getArray()).containsExactly(1, null);
  }

  @Test
  void rowsOfManyChunksKeepTheirPlaces() throws SQLException {
    ResultSet rows =
        connection
            .createStatement()
            .executeQuery(
                "SELECT i, [i], i::VARIANT, DATE '1970-01-01' + i::INT FROM range(5000) t(i)");
    assertFails("24000", () -> rows.getLong(1));
    for (long i = 0; i < 5000; i++) {
      assertThat(rows.next()).isTrue();
      assertThat(
              List.<Object>of(
                  rows.getLong(1),
                  rows.getString(2),
                  rows.getObject(2, List.class),
                  rows.getString(3),
                  rows.getObject(4)))
          .containsExactly(i, "[" + i + "]", List.of(i), Long.toString(i), LocalDate.ofEpochDay(i));
    }
    assertThat(rows.getRow()).isEqualTo(5000);
    assertFails("07009", () -> rows.getLong(5));
    assertFails("42703", () -> rows.getLong("absent"));
    assertThat(rows.next()).isFalse();
    assertThat(rows.isAfterLast()).isTrue();
    assertFails("24000", () -> rows.getLong(1));
  }

  @Test
  void endOfDayIsAnErrorWhereItCannotBeRead() {
    assertFails("22008", () -> firstRow("SELECT '24:00:00'::TIME_NS").getObject(1));
    assertFails("22008", () -> query(connection, "SELECT [TIME '24:00:00']"));
  }

  private static ResultSet firstRow(String sql) throws SQLException {
    ResultSet rows = connection.createStatement().executeQuery(sql);
    assertThat(rows.next()).isTrue();
    return rows;
  }
}
