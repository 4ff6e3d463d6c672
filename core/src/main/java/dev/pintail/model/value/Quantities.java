package dev.pintail.model.value;

import static dev.pintail.model.value.Ticks.MICROS_PER_DAY;
import static java.util.Objects.requireNonNullElse;

import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.model.Names;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the sizes and spans of time that options are given in. */
public final class Quantities {
  private static final Pattern SIZE = Pattern.compile("(\\d{1,19}(?:\\.\\d{1,9})?)\\s*([a-z]*)");
  private static final Pattern SPAN_PART =
      Pattern.compile(
          "\\s*(?:(\\d{1,6}):(\\d\\d)(?::(\\d\\d(?:\\.\\d{1,6})?))?|(\\d{1,12}(?:\\.\\d{1,9})?)\\s*([a-z]+))\\s*");

  private Quantities() {}

  /** Reads {@code 1000}, {@code 512MB} or {@code 1 GiB}. */
  public static long bytes(String text) {
    Matcher size = SIZE.matcher(Names.fold(text.strip()));
    long unit =
        !size.matches()
            ? 0
            : switch (size.group(2)) {
              case "", "b", "byte", "bytes" -> 1L;
              case "k", "kb", "kilobyte", "kilobytes" -> 1_000L;
              case "m", "mb", "megabyte", "megabytes" -> 1_000_000L;
              case "g", "gb", "gigabyte", "gigabytes" -> 1_000_000_000L;
              case "t", "tb", "terabyte", "terabytes" -> 1_000_000_000_000L;
              case "kib" -> 1L << 10;
              case "mib" -> 1L << 20;
              case "gib" -> 1L << 30;
              case "tib" -> 1L << 40;
              default -> 0L;
            };
    BigInteger bytes =
        unit == 0
            ? BigInteger.ZERO
            : new BigDecimal(size.group(1)).multiply(BigDecimal.valueOf(unit)).toBigInteger();
    if (bytes.signum() == 0 || bytes.bitLength() > 62) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "'%s' is not a size above zero, such as '512MB' or '1GiB'.", text);
    }
    return bytes.longValue();
  }

  /**
   * The moment that lies a span such as {@code 7d} or {@code 1 month 2 days} before {@code now}.
   */
  public static Instant before(Instant now, String span) {
    String lower = Names.fold(span);
    Matcher part = SPAN_PART.matcher(lower);
    OffsetDateTime moment = now.atOffset(ZoneOffset.UTC);
    int end = 0;
    try {
      do {
        if (!part.region(end, lower.length()).lookingAt()) {
          throw notASpan(span);
        }
        moment =
            part.group(1) != null
                ? minusClockTime(moment, part)
                : minus(moment, new BigDecimal(part.group(4)), part.group(5), span);
        end = part.end();
      } while (end < lower.length());
    } catch (ArithmeticException | DateTimeException tooLong) {
      throw notASpan(span);
    }
    return moment.toInstant();
  }

  private static OffsetDateTime minusClockTime(OffsetDateTime moment, Matcher time) {
    long minutes = Long.parseLong(time.group(1)) * 60 + Long.parseLong(time.group(2));
    BigDecimal seconds = new BigDecimal(requireNonNullElse(time.group(3), "0"));
    return minusMicros(moment.minusMinutes(minutes), seconds, 1_000_000);
  }

  private static OffsetDateTime minus(
      OffsetDateTime moment, BigDecimal amount, String unit, String span) {
    return switch (unit) {
      case "y", "yr", "yrs", "year", "years" -> minusMonths(moment, amount, 12);
      case "quarter", "quarters" -> minusMonths(moment, amount, 3);
      case "mon", "mons", "month", "months" -> minusMonths(moment, amount, 1);
      case "w", "week", "weeks" -> minusMicros(moment, amount, 7 * MICROS_PER_DAY);
      case "d", "day", "days" -> minusMicros(moment, amount, MICROS_PER_DAY);
      case "h", "hr", "hrs", "hour", "hours" -> minusMicros(moment, amount, 3_600_000_000L);
      case "m", "min", "mins", "minute", "minutes" -> minusMicros(moment, amount, 60_000_000);
      case "s", "sec", "secs", "second", "seconds" -> minusMicros(moment, amount, 1_000_000);
      case "ms", "msec", "msecs", "millisecond", "milliseconds" ->
          minusMicros(moment, amount, 1_000);
      case "us", "usec", "usecs", "microsecond", "microseconds" -> minusMicros(moment, amount, 1);
      default -> throw notASpan(span);
    };
  }

  private static OffsetDateTime minusMonths(
      OffsetDateTime moment, BigDecimal amount, int monthsEach) {
    BigDecimal months = amount.multiply(BigDecimal.valueOf(monthsEach));
    return minusMicros(
        moment.minusMonths(months.longValue()),
        months.remainder(BigDecimal.ONE),
        30 * MICROS_PER_DAY);
  }

  private static OffsetDateTime minusMicros(
      OffsetDateTime moment, BigDecimal amount, long microsEach) {
    return moment.minus(
        amount.multiply(BigDecimal.valueOf(microsEach)).toBigInteger().longValueExact(),
        ChronoUnit.MICROS);
  }

  private static LakeException notASpan(String span) {
    return ErrorCode.INVALID_ARGUMENT.error(
        "'%s' is not a span of time with a unit, such as '7 days' or '12 hours'.", span);
  }
}
