package dev.pintail.internal.value;

import dev.pintail.model.Type;
import dev.pintail.model.TypeKind;
import dev.pintail.model.value.Ticks;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;

/** Converts scalars to JSON text as DuckDB does. */
public final class JsonCasts {
  /** Decimals up to this precision pass through a double. */
  private static final int MAX_DOUBLE_PRECISION = 15;

  private static final int MIN_PLAIN_EXPONENT = -6;
  private static final int MAX_PLAIN_EXPONENT = 20;

  private JsonCasts() {}

  public static String toJson(Type from, Object value, ZoneId sessionZone) {
    TypeKind kind = from.kind();
    if (kind == TypeKind.VARCHAR) {
      // Left for DuckDB to check, as it takes more than strict JSON: NaN and trailing commas.
      return (String) value;
    }
    if (kind == TypeKind.BOOLEAN || kind.isInteger()) {
      return value.toString();
    }
    if (kind.isFloat()) {
      return number(((Number) value).doubleValue());
    }
    if (value instanceof BigDecimal decimal) {
      return from.precision() <= MAX_DOUBLE_PRECISION
          ? number(decimal.doubleValue())
          : NumberText.formatDecimal(from, decimal);
    }
    String text =
        value instanceof Instant instant && !Ticks.isInfinite(instant)
            ? inZone(instant, sessionZone)
            : ScalarText.format(from, value);
    // The backslashes of a blob are the only characters here that JSON escapes.
    return '"' + text.replace("\\", "\\\\") + '"';
  }

  private static String number(double value) {
    if (!Double.isFinite(value) || value == 0) {
      return Double.toString(value);
    }
    BigDecimal shortest = NumberText.shortestDecimal(value);
    int exponent = NumberText.exponent(shortest);
    return exponent >= MIN_PLAIN_EXPONENT && exponent <= MAX_PLAIN_EXPONENT
        ? NumberText.plain(shortest)
        : NumberText.mantissa(shortest) + "e" + exponent;
  }

  private static String inZone(Instant instant, ZoneId zone) {
    ZoneOffset offset = zone.getRules().getOffset(instant);
    // DuckDB applies the seconds of an offset, but does not show them.
    return TemporalPrinter.timestamp(LocalDateTime.ofInstant(instant, offset))
        + TemporalPrinter.offset(offset.getTotalSeconds() / 60 * 60);
  }
}
