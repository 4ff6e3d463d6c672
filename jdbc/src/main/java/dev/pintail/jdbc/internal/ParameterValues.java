package dev.pintail.jdbc.internal;

import static java.util.Map.entry;
import static java.util.Objects.requireNonNull;

import dev.pintail.model.ErrorCode;
import dev.pintail.model.Interval;
import dev.pintail.model.Type;
import dev.pintail.model.TypeKind;
import dev.pintail.model.value.Ticks;
import dev.pintail.model.value.ValueText;
import dev.pintail.sql.Parameter;
import java.io.InputStream;
import java.io.Reader;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URL;
import java.nio.ByteBuffer;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetTime;
import java.time.Period;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.Temporal;
import java.util.GregorianCalendar;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Gives the Java value of a parameter the SQL type that holds it. */
final class ParameterValues {

  /** The classes whose type does not depend on the value. */
  private static final Map<Class<?>, Type> TYPES =
      Map.ofEntries(
          entry(String.class, Type.VARCHAR),
          entry(Character.class, Type.VARCHAR),
          entry(Boolean.class, Type.BOOLEAN),
          entry(Byte.class, Type.of(TypeKind.INT8)),
          entry(Short.class, Type.of(TypeKind.INT16)),
          entry(Integer.class, Type.INT32),
          entry(Long.class, Type.INT64),
          entry(Float.class, Type.FLOAT32),
          entry(Double.class, Type.FLOAT64),
          entry(byte[].class, Type.BLOB),
          entry(UUID.class, Type.UUID),
          entry(LocalDate.class, Type.DATE),
          entry(Interval.class, Type.of(TypeKind.INTERVAL)),
          entry(Duration.class, Type.of(TypeKind.INTERVAL)),
          entry(Period.class, Type.of(TypeKind.INTERVAL)));

  private ParameterValues() {}

  static Parameter of(@Nullable Object value) throws SQLException {
    if (value == null) {
      return Parameter.NULL;
    }
    Type type = TYPES.get(value.getClass());
    if (type != null) {
      return Parameter.of(type, value);
    }
    if (value instanceof BigDecimal number) {
      return decimal(number);
    }
    if (value instanceof BigInteger number) {
      return Parameter.of(
          Type.of(
              number.signum() > 0 && number.bitLength() > 127 ? TypeKind.UINT128 : TypeKind.INT128),
          number);
    }
    if (value instanceof Temporal time) {
      return temporal(time);
    }
    if (value instanceof java.util.Date moment) {
      return of(LegacyTimes.toLocal(moment, new GregorianCalendar()));
    }
    if (value instanceof CharSequence || value instanceof URL) {
      return of(value.toString());
    }
    if (value instanceof ByteBuffer) {
      return Parameter.of(Type.BLOB, value);
    }
    if (value instanceof InputStream
        || value instanceof Reader
        || value instanceof Blob
        || value instanceof Clob) {
      return of(Streams.drain(value, Streams.TO_THE_END));
    }
    return NestedParameters.of(value);
  }

  /**
   * For {@code setObject} with one of {@link Types}. Where that names no one type, the value keeps
   * its own.
   */
  static Parameter as(int sqlType, @Nullable Object value) throws SQLException {
    if (value == null) {
      return Parameter.NULL;
    }
    if (sqlType == Types.STRUCT && value instanceof Map<?, ?> fields) {
      return NestedParameters.struct(fields);
    }
    Parameter own = of(value);
    return switch (sqlType) {
      case Types.CHAR,
          Types.VARCHAR,
          Types.LONGVARCHAR,
          Types.NCHAR,
          Types.NVARCHAR,
          Types.LONGNVARCHAR,
          Types.CLOB,
          Types.NCLOB ->
          of(ValueText.format(own.type(), requireNonNull(own.value())));
      case Types.BIT, Types.BOOLEAN -> converted(own, Boolean.class);
      case Types.TINYINT -> exactly(own, Type.of(TypeKind.INT8));
      case Types.SMALLINT -> exactly(own, Type.of(TypeKind.INT16));
      case Types.INTEGER -> exactly(own, Type.INT32);
      case Types.BIGINT -> exactly(own, Type.INT64);
      case Types.REAL -> converted(own, Float.class);
      case Types.FLOAT, Types.DOUBLE -> converted(own, Double.class);
      case Types.DECIMAL, Types.NUMERIC ->
          own.type().kind().isInteger() ? own : converted(own, BigDecimal.class);
      case Types.DATE -> converted(own, LocalDate.class);
      case Types.TIME -> converted(own, LocalTime.class);
      case Types.TIMESTAMP ->
          own.type().kind().isZonedTimestamp() ? own : converted(own, LocalDateTime.class);
      case Types.TIMESTAMP_WITH_TIMEZONE ->
          value instanceof Timestamp moment ? of(moment.toInstant()) : own;
      default -> own;
    };
  }

  private static Parameter converted(Parameter own, Class<?> target) throws SQLException {
    return of(Conversions.convert(requireNonNull(own.value()), target));
  }

  private static Parameter exactly(Parameter own, Type integer) throws SQLException {
    return Parameter.of(
        integer, Conversions.convert(requireNonNull(own.value()), BigDecimal.class));
  }

  private static Parameter decimal(BigDecimal number) {
    BigDecimal shortest =
        digits(number) > Type.MAX_PRECISION ? number.stripTrailingZeros() : number;
    if (digits(shortest) > Type.MAX_PRECISION) {
      throw ErrorCode.INVALID_VALUE.error(
          "The number %s has more than the %s digits of a DECIMAL. Round it, or pass a double.",
          number, Type.MAX_PRECISION);
    }
    return Parameter.of(
        Type.decimal((int) digits(shortest), Math.max(0, shortest.scale())), shortest);
  }

  private static boolean isWholeMicros(Temporal time) {
    return time.get(ChronoField.NANO_OF_SECOND) % Ticks.NANOS_PER_MICRO == 0;
  }

  private static long digits(BigDecimal number) {
    return Math.max(0, (long) number.precision() - number.scale()) + Math.max(0, number.scale());
  }

  /**
   * Zoned values lose their nanoseconds, which {@code Instant.now()} has and no zoned column of a
   * lake can hold.
   */
  private static Parameter temporal(Temporal value) throws SQLException {
    if (value instanceof LocalDateTime time) {
      boolean micros = isWholeMicros(time) || time.equals(LocalDateTime.MAX);
      return Parameter.of(micros ? Type.TIMESTAMP : Type.of(TypeKind.TIMESTAMP_NS), time);
    }
    if (value instanceof LocalTime time) {
      boolean micros = isWholeMicros(time) || time.equals(LocalTime.MAX);
      return Parameter.of(Type.of(micros ? TypeKind.TIME : TypeKind.TIME_NS), time);
    }
    if (value instanceof OffsetTime time) {
      return Parameter.of(
          Type.of(TypeKind.TIMETZ),
          time.toLocalTime().equals(LocalTime.MAX) ? time : time.truncatedTo(ChronoUnit.MICROS));
    }
    Instant instant = Conversions.convert(value, Instant.class);
    return Parameter.of(
        Type.TIMESTAMPTZ,
        instant.equals(Instant.MAX) ? instant : instant.truncatedTo(ChronoUnit.MICROS));
  }
}
