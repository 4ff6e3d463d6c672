package dev.pintail.internal.value;

import static java.time.temporal.ChronoField.NANO_OF_SECOND;

import dev.pintail.model.TypeKind;
import dev.pintail.model.value.Ticks;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetTime;
import java.time.ZoneOffset;

/** Writes dates, times and timestamps as DuckDB does. */
final class TemporalPrinter {
  private static final int USUAL_LENGTH = 32;

  private TemporalPrinter() {}

  static String date(LocalDate date) {
    if (Ticks.isInfinite(date)) {
      return infinity(date.getYear());
    }
    return appendDate(new StringBuilder(), date).toString();
  }

  static String time(TypeKind kind, LocalTime time) {
    return Ticks.isEndOfDay(kind, time)
        ? "24:00:00"
        : appendClock(new StringBuilder(), time.toSecondOfDay(), time.get(NANO_OF_SECOND))
            .toString();
  }

  static String zonedTime(OffsetTime time) {
    return time(TypeKind.TIMETZ, time.toLocalTime()) + offset(time.getOffset().getTotalSeconds());
  }

  static String timestamp(LocalDateTime timestamp) {
    if (Ticks.isInfinite(timestamp)) {
      return infinity(timestamp.getYear());
    }
    StringBuilder out = appendDate(new StringBuilder(USUAL_LENGTH), timestamp.toLocalDate());
    LocalTime time = timestamp.toLocalTime();
    return appendClock(out.append(' '), time.toSecondOfDay(), time.get(NANO_OF_SECOND)).toString();
  }

  static String zonedTimestamp(Instant instant) {
    if (Ticks.isInfinite(instant)) {
      return infinity(instant.getEpochSecond());
    }
    return timestamp(LocalDateTime.ofInstant(instant, ZoneOffset.UTC)) + "+00";
  }

  /** Hours, then minutes and seconds only as far as needed. */
  static String offset(int totalSeconds) {
    int seconds = Math.abs(totalSeconds);
    StringBuilder out = new StringBuilder(totalSeconds < 0 ? "-" : "+");
    appendPadded(out, seconds / 3_600, 2);
    if (seconds % 3_600 != 0) {
      appendPadded(out.append(':'), seconds / 60 % 60, 2);
    }
    if (seconds % 60 != 0) {
      appendPadded(out.append(':'), seconds % 60, 2);
    }
    return out.toString();
  }

  /** Hours, minutes, seconds and any fraction. The hours of an interval may exceed a day. */
  static StringBuilder appendClock(StringBuilder out, long seconds, int nanos) {
    appendPadded(out, seconds / 3_600, 2);
    appendPadded(out.append(':'), seconds / 60 % 60, 2);
    appendPadded(out.append(':'), seconds % 60, 2);
    if (nanos != 0) {
      appendPadded(out.append('.'), nanos, 9);
      while (out.charAt(out.length() - 1) == '0') {
        out.setLength(out.length() - 1);
      }
    }
    return out;
  }

  private static StringBuilder appendDate(StringBuilder out, LocalDate date) {
    int year = date.getYear();
    appendPadded(out, year > 0 ? year : 1 - year, 4);
    appendPadded(out.append('-'), date.getMonthValue(), 2);
    appendPadded(out.append('-'), date.getDayOfMonth(), 2);
    return year > 0 ? out : out.append(" (BC)");
  }

  private static void appendPadded(StringBuilder out, long value, int width) {
    long limit = 10;
    for (int digits = 1; digits < width; digits++, limit *= 10) {
      if (value < limit) {
        out.append('0');
      }
    }
    out.append(value);
  }

  private static String infinity(long sign) {
    return sign > 0 ? "infinity" : "-infinity";
  }
}
