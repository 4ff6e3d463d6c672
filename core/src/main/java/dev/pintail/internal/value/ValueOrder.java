package dev.pintail.internal.value;

import static dev.pintail.model.value.Ticks.MICROS_PER_DAY;

import dev.pintail.model.Interval;
import dev.pintail.model.Type;
import dev.pintail.model.TypeKind;
import dev.pintail.model.value.Ticks;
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

/** DuckDB's order of values. */
public final class ValueOrder {
  private static final long DAYS_PER_MONTH = 30;

  private ValueOrder() {}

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
