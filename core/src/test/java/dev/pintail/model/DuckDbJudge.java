package dev.pintail.model;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** An in-memory DuckDB, and a way to hand it values that owes nothing to the code under test. */
final class DuckDbJudge implements AutoCloseable {
  private final Connection connection;

  DuckDbJudge() {
    try {
      connection = DriverManager.getConnection("jdbc:duckdb:");
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
    run("SET threads = 1");
    run("SET TimeZone = 'UTC'");
  }

  void run(String sql) {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    } catch (SQLException e) {
      throw new IllegalStateException(sql, e);
    }
  }

  /** The rows of a query whose columns are all text. */
  List<List<@Nullable String>> query(String sql) {
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      List<List<@Nullable String>> rows = new ArrayList<>();
      while (result.next()) {
        List<@Nullable String> row = new ArrayList<>();
        for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
          row.add(result.getString(i));
        }
        rows.add(row);
      }
      return rows;
    } catch (SQLException e) {
      throw new IllegalStateException(sql, e);
    }
  }

  /**
   * Fills the table {@code sample}, with the values in {@code v} and their indexes in {@code i}.
   */
  void load(Type type, List<?> values) {
    run(
        "CREATE OR REPLACE TABLE sample AS SELECT unnest(range(%d)) AS i, unnest(%s) AS v"
            .formatted(values.size(), list(type, values)));
  }

  /** The text of an expression over {@code v}, for each value of the sample. */
  List<@Nullable String> evaluate(String expression) {
    return query("SELECT CAST(%s AS VARCHAR) FROM sample ORDER BY i".formatted(expression)).stream()
        .map(row -> row.get(0))
        .toList();
  }

  /** An expression that builds the value from numbers and from Java's own text forms. */
  static String sql(Type type, @Nullable Object value) {
    return "CAST(" + (value == null ? "NULL" : untyped(type, value)) + " AS " + type.sql() + ")";
  }

  private static String untyped(Type type, Object value) {
    return switch (type.kind()) {
      case DECIMAL -> quote(((BigDecimal) value).toPlainString());
      case DATE -> date((LocalDate) value);
      case TIME -> quote(time((LocalTime) value));
      case TIME_NS -> quote(DateTimeFormatter.ISO_LOCAL_TIME.format((LocalTime) value));
      case TIMETZ -> zonedTime((OffsetTime) value);
      case TIMESTAMP, TIMESTAMP_S, TIMESTAMP_MS, TIMESTAMP_NS ->
          timestamp(type, ((LocalDateTime) value).toInstant(ZoneOffset.UTC));
      case TIMESTAMPTZ, TIMESTAMPTZ_NS -> timestamp(type, (Instant) value);
      case INTERVAL -> interval((Interval) value);
      case VARCHAR, JSON -> "decode(" + blob(((String) value).getBytes(UTF_8)) + ")";
      case BLOB -> blob((byte[]) value);
      case LIST -> list(type.fieldType(0), (List<?>) value);
      case STRUCT -> struct(type, (Map<?, ?>) value);
      case MAP -> map(type, (Map<?, ?>) value);
      default -> quote(value);
    };
  }

  private static String quote(Object text) {
    return "'" + text + "'";
  }

  private static String date(LocalDate date) {
    if (date.equals(LocalDate.MIN) || date.equals(LocalDate.MAX)) {
      return date.getYear() < 0 ? "'-infinity'" : "'infinity'";
    }
    return "DATE '1970-01-01' + " + date.toEpochDay();
  }

  private static String time(LocalTime time) {
    return time.equals(LocalTime.MAX) ? "24:00:00" : DateTimeFormatter.ISO_LOCAL_TIME.format(time);
  }

  private static String zonedTime(OffsetTime time) {
    return quote(time(time.toLocalTime()) + time.getOffset().getId().replace("Z", "+00"));
  }

  private static String timestamp(Type type, Instant instant) {
    if (Math.abs(instant.getEpochSecond()) >= LocalDate.MAX.toEpochDay() * 43_200) {
      return instant.isBefore(Instant.EPOCH) ? "'-infinity'" : "'infinity'";
    }
    BigInteger nanos =
        BigInteger.valueOf(instant.getEpochSecond())
            .multiply(BigInteger.TEN.pow(9))
            .add(BigInteger.valueOf(instant.getNano()));
    BigInteger micros = nanos.divide(BigInteger.TEN.pow(3));
    return switch (type.kind()) {
      case TIMESTAMP_NS, TIMESTAMPTZ_NS -> "make_timestamp_ns(" + nanos + ")";
      case TIMESTAMPTZ -> "make_timestamptz(" + micros + ")";
      default -> "make_timestamp(" + micros + ")";
    };
  }

  private static String interval(Interval interval) {
    return "to_months(%d) + to_days(%d) + to_microseconds(%d)"
        .formatted(interval.months(), interval.days(), interval.micros());
  }

  private static String blob(byte[] bytes) {
    return "unhex('" + HexFormat.of().formatHex(bytes) + "')";
  }

  static String list(Type element, Collection<?> values) {
    return "[" + join(values, value -> sql(element, value)) + "]";
  }

  private static String struct(Type type, Map<?, ?> values) {
    return "row(" + join(type.fields(), field -> sql(field.type(), values.get(field.name()))) + ")";
  }

  private static String map(Type type, Map<?, ?> entries) {
    return "map(%s, %s)"
        .formatted(
            list(type.fieldType(0), entries.keySet()), list(type.fieldType(1), entries.values()));
  }

  private static <T> String join(Collection<T> items, Function<T, String> sql) {
    return items.stream().map(sql).collect(joining(", "));
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}
