package dev.pintail.jdbc.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Map.entry;

import dev.pintail.model.Interval;
import dev.pintail.model.LakeException;
import dev.pintail.model.Type;
import dev.pintail.model.TypeKind;
import dev.pintail.model.value.Ticks;
import dev.pintail.model.value.ValueText;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Array;
import java.sql.Blob;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.Temporal;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Pattern;
import javax.sql.rowset.serial.SerialBlob;
import org.jspecify.annotations.Nullable;

/**
 * Converts a value to the class that an application asks for. A whole number drops the fraction, as
 * JDBC has it; a value out of range is an error.
 */
final class Conversions {
  private interface Conversion {
    /** Null if values of this class do not convert. */
    @Nullable Object apply(Object value) throws SQLException;
  }

  /** Beyond every SQL number. Text such as {@code 1e999999999} must not be expanded. */
  private static final int MAX_WHOLE_DIGITS = 400;

  private static final Pattern ENDS_WITH_ZONE =
      Pattern.compile(":\\d\\d(\\.\\d+)? ?(Z|[+-][\\d:]+)$");

  private static final Map<Class<?>, Conversion> TO =
      Map.ofEntries(
          entry(Boolean.class, Conversions::toBoolean),
          entry(Byte.class, value -> whole(value).byteValueExact()),
          entry(Short.class, value -> whole(value).shortValueExact()),
          entry(Integer.class, value -> whole(value).intValueExact()),
          entry(Long.class, value -> whole(value).longValueExact()),
          entry(BigInteger.class, Conversions::whole),
          entry(BigDecimal.class, Conversions::decimal),
          entry(Float.class, Conversions::toFloat),
          entry(Double.class, Conversions::toDouble),
          entry(byte[].class, value -> value instanceof String text ? text.getBytes(UTF_8) : null),
          entry(Blob.class, value -> new SerialBlob(convert(value, byte[].class))),
          entry(UUID.class, value -> parsed(Type.UUID, value)),
          entry(Interval.class, value -> parsed(Type.of(TypeKind.INTERVAL), value)),
          entry(LocalDate.class, value -> convert(value, LocalDateTime.class).toLocalDate()),
          entry(LocalTime.class, Conversions::toLocalTime),
          entry(LocalDateTime.class, Conversions::toLocalDateTime),
          entry(
              OffsetTime.class,
              value ->
                  value instanceof OffsetDateTime zoned
                      ? zoned.toOffsetTime()
                      : parsed(Type.of(TypeKind.TIMETZ), value)),
          entry(
              OffsetDateTime.class,
              value ->
                  value instanceof String text
                          && parseTimestamp(text) instanceof OffsetDateTime zoned
                      ? zoned
                      : null),
          entry(
              ZonedDateTime.class, value -> convert(value, OffsetDateTime.class).toZonedDateTime()),
          entry(Instant.class, Conversions::toInstant),
          entry(Timestamp.class, value -> LegacyTimes.timestamp(value, null)),
          entry(java.util.Date.class, value -> LegacyTimes.timestamp(value, null)),
          entry(java.sql.Date.class, value -> LegacyTimes.date(value, null)),
          entry(Time.class, value -> LegacyTimes.time(value, null)),
          entry(
              List.class,
              value ->
                  value instanceof Array array
                      ? Arrays.asList((Object[]) array.getArray())
                      : null));

  private Conversions() {}

  static <T> T convert(Object value, Class<T> target) throws SQLException {
    if (target.isInstance(value)) {
      return target.cast(value);
    }
    Conversion conversion = TO.get(target);
    Object converted;
    try {
      converted = conversion == null ? null : conversion.apply(value);
    } catch (ArithmeticException e) {
      throw SqlErrors.of(
          "22003",
          "The value %s is out of the range of %s."
              .formatted(shown(value), target.getSimpleName()));
    } catch (NumberFormatException | LakeException malformed) {
      converted = null;
    }
    if (converted == null) {
      throw SqlErrors.of(
          "22018",
          "The value %s cannot be converted to %s."
              .formatted(shown(value), target.getSimpleName()));
    }
    return target.cast(converted);
  }

  /** An {@link OffsetDateTime} if the text has an offset, and otherwise a {@link LocalDateTime}. */
  static Temporal parseTimestamp(String text) throws SQLException {
    try {
      if (ENDS_WITH_ZONE.matcher(text).find()) {
        return ((Instant) parseFinest(text, TypeKind.TIMESTAMPTZ, TypeKind.TIMESTAMPTZ_NS))
            .atOffset(ZoneOffset.UTC);
      }
      return (LocalDateTime) parseFinest(text, TypeKind.TIMESTAMP, TypeKind.TIMESTAMP_NS);
    } catch (LakeException malformed) {
      throw SqlErrors.translate(malformed);
    }
  }

  /** Microseconds have the wider range, and nanoseconds the finer steps. */
  private static Object parseFinest(String text, TypeKind micros, TypeKind nanos) {
    try {
      return ValueText.parse(Type.of(micros), text);
    } catch (LakeException perhapsTooFine) {
      return ValueText.parse(Type.of(nanos), text);
    }
  }

  private static @Nullable Object parsed(Type type, Object value) {
    return value instanceof String text ? ValueText.parse(type, text.strip()) : null;
  }

  private static @Nullable Object toBoolean(Object value) {
    return value instanceof Number number
        ? (Object) (number.doubleValue() != 0)
        : parsed(Type.BOOLEAN, value);
  }

  private static BigDecimal decimal(Object value) {
    if (value instanceof Boolean truth) {
      return truth ? BigDecimal.ONE : BigDecimal.ZERO;
    }
    return value instanceof BigDecimal number ? number : new BigDecimal(value.toString().strip());
  }

  private static BigInteger whole(Object value) {
    // The shortest digits of a large float are not its value.
    BigDecimal number =
        value instanceof Double || value instanceof Float
            ? new BigDecimal(((Number) value).doubleValue())
            : decimal(value);
    long digits = (long) number.precision() - number.scale();
    if (digits > MAX_WHOLE_DIGITS) {
      throw new ArithmeticException();
    }
    return digits <= 0 ? BigInteger.ZERO : number.toBigInteger();
  }

  private static double toDouble(Object value) {
    if (value instanceof String text) {
      return (Double) ValueText.parse(Type.FLOAT64, text.strip());
    }
    return value instanceof Number number ? number.doubleValue() : decimal(value).doubleValue();
  }

  private static float toFloat(Object value) {
    double wide = toDouble(value);
    if (Double.isFinite(wide) && Float.isInfinite((float) wide)) {
      throw new ArithmeticException();
    }
    return (float) wide;
  }

  private static Object toLocalTime(Object value) throws SQLException {
    if (value instanceof String text && text.indexOf('-') < 0) {
      return parseFinest(text, TypeKind.TIME, TypeKind.TIME_NS);
    }
    return value instanceof OffsetTime zoned
        ? zoned.toLocalTime()
        : convert(value, LocalDateTime.class).toLocalTime();
  }

  /** A zoned value is seen from the JVM's zone, as it is through {@link Timestamp}. */
  private static @Nullable Object toLocalDateTime(Object value) throws SQLException {
    if (value instanceof LocalDate date) {
      return Ticks.startOf(date);
    }
    if (value instanceof OffsetDateTime || value instanceof Instant) {
      Instant instant = convert(value, Instant.class);
      return Ticks.isInfinite(instant)
          ? Ticks.withoutZone(instant)
          : LocalDateTime.ofInstant(instant, ZoneId.systemDefault());
    }
    return value instanceof String text ? convert(parseTimestamp(text), LocalDateTime.class) : null;
  }

  private static Instant toInstant(Object value) throws SQLException {
    OffsetDateTime zoned =
        value instanceof ZonedDateTime regional
            ? regional.toOffsetDateTime()
            : convert(value, OffsetDateTime.class);
    if (zoned.equals(OffsetDateTime.MAX)) {
      return Instant.MAX;
    }
    return zoned.equals(OffsetDateTime.MIN) ? Instant.MIN : zoned.toInstant();
  }

  private static String shown(Object value) {
    String text = value instanceof byte[] ? "of a BLOB" : "'" + value + "'";
    return text.length() > 80 ? text.substring(0, 80) + "..." : text;
  }
}
