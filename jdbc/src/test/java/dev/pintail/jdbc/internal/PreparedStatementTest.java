package dev.pintail.jdbc.internal;

import static dev.pintail.jdbc.internal.Jdbc.assertFails;
import static dev.pintail.jdbc.internal.Jdbc.query;
import static dev.pintail.jdbc.internal.Jdbc.rows;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.StringReader;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.BatchUpdateException;
import java.sql.Date;
import java.sql.JDBCType;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.Period;
import java.time.ZonedDateTime;
import java.util.Arrays;
import java.util.Calendar;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PreparedStatementTest extends OnLake {
  @Test
  void valuesStayBoundBetweenRunsAndStayData() throws SQLException {
    PreparedStatement insert = connection.prepareStatement("INSERT INTO t VALUES (?, ?)");
    insert.setInt(1, 1);
    insert.setString(2, "'); DROP TABLE t; -- ?");
    assertThat(insert.executeUpdate()).isEqualTo(1);
    insert.setLong(1, 2);
    insert.execute();
    insert.setShort(1, (short) 3);
    insert.setNull(2, Types.VARCHAR);
    insert.execute();
    assertThat(query(connection, "FROM t ORDER BY id"))
        .containsExactly("1|'); DROP TABLE t; -- ?", "2|'); DROP TABLE t; -- ?", "3|null");
  }

  @Test
  void misuseIsRefused() throws SQLException {
    PreparedStatement insert = connection.prepareStatement("INSERT INTO t VALUES (?, ?)");
    insert.setInt(1, 1);
    assertThat(assertFails("07001", insert::execute).getMessage()).contains("Parameter 2");
    assertFails("07009", () -> insert.setInt(3, 1));
    assertFails("HY010", () -> insert.execute("SELECT 1"));
    assertFails("0A000", () -> insert.setObject(1, new Object()));
    assertFails("22000", () -> insert.setBigDecimal(1, new BigDecimal("1e40")));
    assertFails("22000", () -> insert.setObject(1, List.of(1, "a")));
    assertFails("22000", () -> insert.setObject(1, 1.5, Types.INTEGER));
    assertFails("22026", () -> insert.setCharacterStream(2, new StringReader("ab"), 3));
    insert.setString(2, "a");
    insert.clearParameters();
    assertFails("07001", insert::addBatch);
    assertThat(ids()).isEmpty();
  }

  @Test
  void parametersAreNumberedAcrossStatements() throws SQLException {
    PreparedStatement script =
        connection.prepareStatement("INSERT INTO t VALUES (?, ?); SELECT name || ? FROM t");
    assertThat(script.getParameterMetaData().getParameterCount()).isEqualTo(3);
    script.setInt(1, 1);
    script.setString(2, "a");
    script.setString(3, "b");
    assertThat(rows(script.executeQuery())).containsExactly("ab");
  }

  @Test
  void batchIsOneSnapshotOrNone() throws SQLException {
    long before = snapshots();
    PreparedStatement insert = connection.prepareStatement("INSERT INTO t (id) VALUES (?)");
    for (int id = 0; id < 50; id++) {
      insert.setInt(1, id);
      insert.addBatch();
    }
    assertThat(insert.executeBatch()).hasSize(50).containsOnly(1);

    insert.addBatch();
    insert.setNull(1, Types.INTEGER);
    insert.addBatch();
    assertThat(
            ((BatchUpdateException) assertFails("23000", insert::executeBatch)).getUpdateCounts())
        .isEmpty();
    assertThat(ids()).hasSize(50);
    assertThat(snapshots()).isEqualTo(before + 1);
  }

  @Test
  void describesItselfBeforeRunning() throws SQLException {
    PreparedStatement select =
        connection.prepareStatement("SELECT id, 1.25 AS price FROM t WHERE name = ?");
    ResultSetMetaData columns = select.getMetaData();
    assertThat(
            List.of(
                columns.getColumnLabel(2),
                columns.getColumnType(1),
                columns.getPrecision(2),
                columns.getScale(2)))
        .isEqualTo(List.of("price", Types.INTEGER, 3, 2));
    select.setString(1, "a");
    assertThat(select.getParameterMetaData().getParameterType(1)).isEqualTo(Types.VARCHAR);
    assertThat(connection.prepareStatement("INSERT INTO t (id) VALUES (1)").getMetaData()).isNull();
    assertThat(ids()).isEmpty();
  }

  @Test
  void javaValuesReachALakeUnchanged() throws SQLException {
    record Case(String type, Object value, String stored) {}
    List<Case> cases =
        List.of(
            new Case("BOOLEAN", true, "true"),
            new Case("TINYINT", (byte) -8, "-8"),
            new Case("FLOAT", 0.1f, "0.1"),
            new Case("DOUBLE", Double.NaN, "nan"),
            new Case("UBIGINT", new BigInteger("18446744073709551615"), "18446744073709551615"),
            new Case("DECIMAL(38,10)", new BigDecimal("1E-10"), "0.0000000001"),
            new Case("BIGINT", new BigDecimal("12E+3"), "12000"),
            new Case("BLOB", new byte[] {0, '\'', -1}, "\\x00\\x27\\xFF"),
            new Case("BLOB", new ByteArrayInputStream(new byte[] {'a'}), "a"),
            new Case("VARCHAR", new StringReader("a\0b"), "a\0b"),
            new Case("UUID", new UUID(1, 2), "00000000-0000-0001-0000-000000000002"),
            new Case("DATE", "2024-02-29", "2024-02-29"),
            new Case("DATE", LocalDate.of(-43, 3, 15), "0044-03-15 (BC)"),
            new Case("DATE", LocalDate.MAX, "infinity"),
            new Case("DATE", Date.valueOf("1500-01-01"), "1500-01-01"),
            new Case("TIME", Time.valueOf("23:59:58"), "23:59:58"),
            new Case("TIME", LocalTime.of(1, 2, 3, 100), "01:02:03"),
            new Case("TIMETZ", OffsetTime.parse("12:00-02:30"), "12:00:00-02:30"),
            new Case(
                "TIMESTAMP",
                Timestamp.valueOf("2024-01-31 10:00:00.123456"),
                "2024-01-31 10:00:00.123456"),
            new Case(
                "TIMESTAMP_NS",
                LocalDateTime.parse("2024-01-31T10:00:00.123456789"),
                "2024-01-31 10:00:00.123456789"),
            new Case(
                "TIMESTAMPTZ",
                Instant.parse("2024-01-31T10:00:00.123456789Z"),
                "2024-01-31 10:00:00.123456+00"),
            new Case(
                "TIMESTAMPTZ",
                ZonedDateTime.parse("2024-01-31T10:00+01:00[Europe/Paris]"),
                "2024-01-31 09:00:00+00"),
            new Case("TIMESTAMPTZ", OffsetDateTime.MIN, "-infinity"),
            new Case("INTERVAL", Period.of(1, 0, 2), "1 year 2 days"),
            new Case("BIGINT[]", Arrays.asList(1, null, 5_000_000_000L), "[1, NULL, 5000000000]"),
            new Case(
                "DECIMAL(9,2)[]",
                List.of(new BigDecimal("100"), new BigDecimal("0.25")),
                "[100.00, 0.25]"),
            new Case("VARCHAR[][]", List.of(List.of(), List.of("a,b")), "[[], ['a,b']]"),
            new Case("VARCHAR[]", List.of(), "[]"),
            new Case("DOUBLE[]", new double[] {1.5}, "[1.5]"),
            new Case(
                "DATE[]",
                connection.createArrayOf("date", new Object[] {"2024-01-31", LocalDate.EPOCH}),
                "[2024-01-31, 1970-01-01]"),
            new Case("MAP(VARCHAR, INT)", Map.of("k", 1), "{k=1}"),
            new Case(
                "STRUCT(a INT, b TEXT)",
                connection.createStruct("struct(a int, b text)", new Object[] {1, null}),
                "{'a': 1, 'b': NULL}"));

    statement.execute(
        IntStream.range(0, cases.size())
            .mapToObj(i -> "c" + i + " " + cases.get(i).type())
            .collect(joining(", ", "CREATE TABLE wide (", ")")));
    PreparedStatement insert =
        connection.prepareStatement(
            "INSERT INTO wide VALUES (?" + ", ?".repeat(cases.size() - 1) + ")");
    for (int i = 0; i < cases.size(); i++) {
      insert.setObject(i + 1, cases.get(i).value());
    }
    insert.execute();
    assertThat(query(connection, "FROM wide"))
        .containsExactly(cases.stream().map(Case::stored).collect(joining("|")));
  }

  @Test
  void calendarsLengthsAndTargetTypesAreHonoured() throws SQLException {
    Calendar tokyo = Calendar.getInstance(TimeZone.getTimeZone("Asia/Tokyo"));
    long moment = Instant.parse("2024-01-31T20:00:00Z").toEpochMilli();
    PreparedStatement select = connection.prepareStatement("SELECT ?, ?, ?, ?, ?, ? + 1, ?, ?");
    select.setTimestamp(1, new Timestamp(moment), tokyo);
    select.setDate(2, new Date(moment), tokyo);
    select.setTime(3, new Time(moment), tokyo);
    select.setAsciiStream(4, new ByteArrayInputStream("it's long".getBytes(US_ASCII)), 4);
    select.setObject(5, new BigDecimal("1.005"), Types.DECIMAL, 2);
    select.setObject(6, "2024-01-31", JDBCType.DATE);
    select.setObject(7, Map.of("a", 1), Types.STRUCT);
    select.setObject(8, new Timestamp(moment), Types.TIMESTAMP_WITH_TIMEZONE);
    assertThat(rows(select.executeQuery()))
        .containsExactly(
            "2024-02-01 05:00:00|2024-02-01|05:00:00|it's|1.01|2024-02-01|{'a': 1}|2024-01-31"
                + " 20:00:00+00");
  }

  @Test
  void nestedValuesOfAResultCanBeParameters() throws SQLException {
    ResultSet source = statement.executeQuery("SELECT [{'a': 1.5, 'b': [TIMESTAMPTZ 'infinity']}]");
    source.next();
    PreparedStatement select = connection.prepareStatement("SELECT ?");
    select.setArray(1, source.getArray(1));
    assertThat(rows(select.executeQuery())).containsExactly("[{'a': 1.5, 'b': [infinity]}]");
  }
}
