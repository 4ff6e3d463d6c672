package dev.pintail.model.value;

import dev.pintail.internal.value.JsonCasts;
import dev.pintail.internal.value.Misfit;
import dev.pintail.internal.value.Numbers;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.model.Type;
import dev.pintail.model.TypeKind;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;

/**
 * Changes of a column's scalar type. Stored values keep the old type, and readers convert them.
 * Other writers allow more changes than Pintail, so it can apply some that it does not allow.
 */
public final class Widening {
  private Widening() {}

  /**
   * Whether {@code ALTER ... SET TYPE} accepts the change. These are DuckDB's implicit casts, less
   * those that lose digits of a decimal or precision of a time, those to JSON, which not every
   * string is, and those that would have to decode a variant or a geometry. A type may stay as it
   * is.
   *
   * <p>Some stored values may still not fit, such as a distant date as a timestamp.
   */
  public static boolean isAllowed(Type from, Type to) {
    if (from.isNested() || to.isNested()) {
      return false;
    }
    if (from.equals(to) || from.kind() == TypeKind.NULL) {
      return true;
    }
    if (!isImplicit(from.kind(), to.kind()) || to.kind() == TypeKind.JSON) {
      return false;
    }
    if (to.kind() == TypeKind.DECIMAL) {
      return integerDigits(from) <= integerDigits(to) && from.scale() <= to.scale();
    }
    return from.kind() != TypeKind.TIMESTAMP_NS || to.kind() != TypeKind.TIMESTAMP;
  }

  /**
   * Converts a value exactly as the CAST of DuckDB 2.0 does. From a decimal to a float, DuckDB 1.5
   * may differ in the last bit.
   *
   * @param sessionZone the zone in which a date or timestamp is read when it gains one
   * @throws LakeException with {@link ErrorCode#UNSUPPORTED} unless the cast is implicit, and with
   *     {@link ErrorCode#INVALID_VALUE} if the new type cannot hold the value
   */
  public static Object apply(Type from, Type to, Object value, ZoneId sessionZone) {
    if (from.equals(to)) {
      return value;
    }
    if (!isImplicit(from.kind(), to.kind())) {
      throw ErrorCode.UNSUPPORTED.error("Values of type %s cannot be read as %s.", from, to);
    }
    try {
      return convert(from, to, value, sessionZone);
    } catch (Misfit misfit) {
      throw misfit.toException(ValueText.format(from, value), to);
    }
  }

  private static boolean isImplicit(TypeKind from, TypeKind to) {
    if (to.isInteger()) {
      return from.isInteger()
          && from.integerBits() < to.integerBits()
          && (from.isUnsigned() || !to.isUnsigned());
    }
    boolean exactNumber = from.isInteger() || from == TypeKind.DECIMAL;
    return switch (to) {
      case DECIMAL, FLOAT32 -> exactNumber;
      case FLOAT64 -> exactNumber || from == TypeKind.FLOAT32;
      case TIMESTAMP_S -> from == TypeKind.DATE;
      case TIMESTAMP_MS -> from == TypeKind.DATE || from == TypeKind.TIMESTAMP_S;
      case TIMESTAMP, TIMESTAMP_NS -> from == TypeKind.DATE || from.isZonelessTimestamp();
      case TIMESTAMPTZ, TIMESTAMPTZ_NS ->
          from == TypeKind.DATE || (from.isZonelessTimestamp() && from != TypeKind.TIMESTAMP_NS);
      case VARCHAR -> from == TypeKind.JSON;
      case JSON -> !from.isNested() && from != TypeKind.VARIANT && from != TypeKind.GEOMETRY;
      default -> false;
    };
  }

  private static int integerDigits(Type type) {
    return switch (type.kind()) {
      case INT8, UINT8 -> 3;
      case INT16, UINT16 -> 5;
      case INT32, UINT32 -> 10;
      case INT64 -> 19;
      case UINT64 -> 20;
      case INT128, UINT128 -> 39;
      default -> type.precision() - type.scale();
    };
  }

  private static Object convert(Type from, Type to, Object value, ZoneId sessionZone) {
    TypeKind kind = to.kind();
    if (kind.isZonelessTimestamp()) {
      return Ticks.fit(kind, toTimestamp(kind, value));
    }
    if (kind.isZonedTimestamp()) {
      return Ticks.fit(kind, toInstant(kind, toTimestamp(kind, value), sessionZone));
    }
    return switch (kind) {
      case VARCHAR -> value;
      case JSON -> JsonCasts.toJson(from, value, sessionZone);
      case FLOAT32 ->
          isTwoWordInteger(from) ? (float) toDouble(from, value) : exact(value).floatValue();
      case FLOAT64 -> value instanceof Float single ? single.doubleValue() : toDouble(from, value);
      default -> Numbers.fit(to, exact(value).setScale(to.scale(), RoundingMode.HALF_UP));
    };
  }

  /** The nearest, except that DuckDB converts 128 bits word by word, rounding at each step. */
  private static double toDouble(Type from, Object number) {
    if (!isTwoWordInteger(from)) {
      return exact(number).doubleValue();
    }
    BigInteger whole = exact(number).unscaledValue();
    BigInteger high = whole.shiftRight(64);
    if (whole.signum() < 0 && high.bitLength() == 0) {
      return -whole.not().doubleValue() - 1;
    }
    return whole.subtract(high.shiftLeft(64)).doubleValue() + high.doubleValue() * 0x1p64;
  }

  private static boolean isTwoWordInteger(Type type) {
    return type.kind().integerBits() > Long.SIZE
        || (type.precision() > Bucketing.MAX_LONG_PRECISION && type.scale() == 0);
  }

  private static BigDecimal exact(Object number) {
    return Numbers.exact((Number) number);
  }

  private static LocalDateTime toTimestamp(TypeKind to, Object value) {
    if (value instanceof LocalDate date) {
      return Ticks.startOf(date);
    }
    LocalDateTime timestamp = (LocalDateTime) value;
    if (to != TypeKind.TIMESTAMP || Ticks.isInfinite(timestamp)) {
      return timestamp;
    }
    // Half a microsecond rounds away from 1970.
    int half = timestamp.getYear() < 1970 ? 499 : 500;
    return timestamp.plusNanos(half).truncatedTo(ChronoUnit.MICROS);
  }

  private static Instant toInstant(TypeKind to, LocalDateTime timestamp, ZoneId zone) {
    // DuckDB's casts to nanoseconds disregard the zone.
    if (to == TypeKind.TIMESTAMPTZ_NS || Ticks.isInfinite(timestamp)) {
      return Ticks.asUtc(timestamp);
    }
    // A time that the clocks skip moves forward, and one that they repeat is the later.
    return timestamp.atZone(zone).withLaterOffsetAtOverlap().toInstant();
  }
}
