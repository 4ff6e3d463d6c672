package dev.pintail.model.value;

import static dev.pintail.model.value.Ticks.MICROS_PER_DAY;

import dev.pintail.internal.value.Coercion;
import dev.pintail.internal.value.Misfit;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.Interval;
import dev.pintail.model.Type;
import dev.pintail.model.TypeKind;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetTime;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The values of each type, and their order. SQL's NULL is Java's {@code null}.
 *
 * <table>
 *   <caption>The one Java class of each type</caption>
 *   <tr><th>Type<th>Class<th>Notes
 *   <tr><td>boolean<td>{@code Boolean}<td>
 *   <tr><td>int8, int16, int32, uint8, uint16<td>{@code Integer}<td>
 *   <tr><td>int64, uint32<td>{@code Long}<td>
 *   <tr><td>uint64, int128, uint128<td>{@code BigInteger}<td>
 *   <tr><td>float32<td>{@code Float}<td>
 *   <tr><td>float64<td>{@code Double}<td>
 *   <tr><td>decimal<td>{@code BigDecimal}<td>At the scale of the type
 *   <tr><td>date<td>{@code LocalDate}<td>{@code MAX} and {@code MIN} are the infinities
 *   <tr><td>time<td>{@code LocalTime}<td>{@code MAX} is 24:00:00
 *   <tr><td>time_ns<td>{@code LocalTime}<td>24:00:00 has no value
 *   <tr><td>timetz<td>{@code OffsetTime}<td>{@code LocalTime.MAX} is 24:00:00
 *   <tr><td>timestamp, timestamp_s, timestamp_ms, timestamp_ns<td>{@code LocalDateTime}
 *       <td>{@code MAX} and {@code MIN} are the infinities
 *   <tr><td>timestamptz, timestamptz_ns<td>{@code Instant}
 *       <td>{@code MAX} and {@code MIN} are the infinities
 *   <tr><td>interval<td>{@link Interval}<td>
 *   <tr><td>varchar, json<td>{@code String}<td>
 *   <tr><td>blob<td>{@code byte[]}<td>
 *   <tr><td>uuid<td>{@code UUID}<td>
 *   <tr><td>geometry<td>{@code byte[]}<td>Well-known binary
 *   <tr><td>variant<td>{@code byte[]}<td>Parquet Variant: the metadata, then the value
 *   <tr><td>null<td>none<td>Always {@code null}
 *   <tr><td>list<td>{@code List<Object>}<td>Elements may be {@code null}
 *   <tr><td>struct<td>{@code Map<String, Object>}<td>Every field, in order
 *   <tr><td>map<td>{@code Map<Object, Object>}<td>In order of insertion; no key is {@code null}
 * </table>
 */
public final class Values {
  private static final long DAYS_PER_MONTH = 30;

  private Values() {}

  /**
   * Compares two values as DuckDB does, which often is not as Java does: strings go by their UTF-8
   * bytes, blobs and UUIDs are unsigned, NaN is the greatest float and equals itself, -0.0 equals
   * 0.0, and an interval's month equals 30 days of 24 hours. Nested values go part by part, with
   * NULL last; DuckDB sorts those differently if they hold an interval or a timetz.
   */
  public static int compare(Type type, Object a, Object b) {
    return switch (type.kind()) {
      case BOOLEAN -> Boolean.compare((Boolean) a, (Boolean) b);
      case INT8, INT16, INT32, UINT8, UINT16 -> Integer.compare((Integer) a, (Integer) b);
      case INT64, UINT32 -> Long.compare((Long) a, (Long) b);
      case UINT64, INT128, UINT128 -> ((BigInteger) a).compareTo((BigInteger) b);
      case FLOAT32 -> compareFloats((Float) a, (Float) b);
      case FLOAT64 -> compareFloats((Double) a, (Double) b);
      case DECIMAL -> ((BigDecimal) a).compareTo((BigDecimal) b);
      case DATE -> ((LocalDate) a).compareTo((LocalDate) b);
      case TIME, TIME_NS -> ((LocalTime) a).compareTo((LocalTime) b);
      case TIMETZ -> compareZonedTimes((OffsetTime) a, (OffsetTime) b);
      case TIMESTAMP, TIMESTAMP_S, TIMESTAMP_MS, TIMESTAMP_NS ->
          ((LocalDateTime) a).compareTo((LocalDateTime) b);
      case TIMESTAMPTZ, TIMESTAMPTZ_NS -> ((Instant) a).compareTo((Instant) b);
      case INTERVAL -> compareIntervals((Interval) a, (Interval) b);
      case VARCHAR, JSON -> compareAsUtf8((String) a, (String) b);
      case BLOB, GEOMETRY, VARIANT -> Arrays.compareUnsigned((byte[]) a, (byte[]) b);
      case UUID -> compareUuids((UUID) a, (UUID) b);
      case NULL -> 0;
      case STRUCT, LIST, MAP -> compareParts(type, parts(type, a), parts(type, b));
    };
  }

  /**
   * Converts an object to the class of the type, without changing its value. Besides that class, it
   * takes:
   *
   * <ul>
   *   <li>for numbers, any {@code Number} that the type holds exactly;
   *   <li>for timestamps, {@code LocalDate}; for zoned ones, {@code OffsetDateTime} and {@code
   *       ZonedDateTime};
   *   <li>for intervals, {@code Duration} and {@code Period};
   *   <li>for text, {@code CharSequence} and {@code Character}; for bytes, {@code ByteBuffer};
   *   <li>for lists, any collection or array;
   *   <li>for structs, a map with names in any order and letter case. Missing fields are NULL.
   * </ul>
   *
   * <p>Strings are never parsed into other types. The result shares no mutable state with the
   * argument.
   *
   * @throws LakeException with {@link ErrorCode#INVALID_VALUE} if the value does not fit exactly
   */
  public static Object coerce(Type type, Object javaValue) {
    try {
      return Coercion.coerce(type, javaValue);
    } catch (Misfit misfit) {
      throw misfit.toException(javaValue, type);
    }
  }

  private static int compareFloats(double a, double b) {
    return a == b ? 0 : Double.compare(a, b);
  }

  /** By the time in UTC, which does not wrap at midnight; then the greater offset comes first. */
  private static int compareZonedTimes(OffsetTime a, OffsetTime b) {
    int order = Long.compare(utcMicros(a), utcMicros(b));
    return order != 0
        ? order
        : Integer.compare(b.getOffset().getTotalSeconds(), a.getOffset().getTotalSeconds());
  }

  private static long utcMicros(OffsetTime time) {
    return Ticks.of(TypeKind.TIMETZ, time.toLocalTime())
        - time.getOffset().getTotalSeconds() * Ticks.MICROS_PER_SECOND;
  }

  private static int compareIntervals(Interval a, Interval b) {
    int order = Long.compare(wholeDays(a), wholeDays(b));
    return order != 0
        ? order
        : Long.compare(
            Math.floorMod(a.micros(), MICROS_PER_DAY), Math.floorMod(b.micros(), MICROS_PER_DAY));
  }

  private static long wholeDays(Interval interval) {
    return interval.months() * DAYS_PER_MONTH
        + interval.days()
        + Math.floorDiv(interval.micros(), MICROS_PER_DAY);
  }

  private static int compareAsUtf8(String a, String b) {
    int shared = Math.min(a.length(), b.length());
    for (int i = 0; i < shared; i++) {
      if (a.charAt(i) != b.charAt(i)) {
        return Integer.compare(utf8Rank(a.charAt(i)), utf8Rank(b.charAt(i)));
      }
    }
    return Integer.compare(a.length(), b.length());
  }

  /** A surrogate is part of a code point above every other char. */
  private static int utf8Rank(char c) {
    return Character.isSurrogate(c) ? c + Character.MIN_SUPPLEMENTARY_CODE_POINT : c;
  }

  private static int compareUuids(UUID a, UUID b) {
    int order = Long.compareUnsigned(a.getMostSignificantBits(), b.getMostSignificantBits());
    return order != 0
        ? order
        : Long.compareUnsigned(a.getLeastSignificantBits(), b.getLeastSignificantBits());
  }

  /** The parts of a nested value, whose types are those of the fields, over and over. */
  private static Iterator<?> parts(Type type, Object value) {
    return switch (type.kind()) {
      case LIST -> ((List<?>) value).iterator();
      case STRUCT -> ((Map<?, ?>) value).values().iterator();
      default ->
          ((Map<?, ?>) value)
              .entrySet().stream()
                  .flatMap(entry -> Stream.<Object>of(entry.getKey(), entry.getValue()))
                  .iterator();
    };
  }

  private static int compareParts(Type type, Iterator<?> a, Iterator<?> b) {
    for (int i = 0; a.hasNext() && b.hasNext(); i++) {
      int order = compareNullsLast(type.fieldType(i % type.fields().size()), a.next(), b.next());
      if (order != 0) {
        return order;
      }
    }
    return Boolean.compare(a.hasNext(), b.hasNext());
  }

  private static int compareNullsLast(Type type, @Nullable Object a, @Nullable Object b) {
    return a == null || b == null ? Boolean.compare(a == null, b == null) : compare(type, a, b);
  }
}
