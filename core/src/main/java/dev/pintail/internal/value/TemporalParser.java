package dev.pintail.internal.value;

import dev.pintail.model.TypeKind;
import dev.pintail.model.value.Ticks;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;

/** Reads dates, times and timestamps as DuckDB, PostgreSQL and ISO 8601 spell them. */
final class TemporalParser {
  /** Beyond DuckDB's dates, yet short of the Java dates that stand for infinity. */
  private static final int MAX_YEAR = 9_999_999;

  private TemporalParser() {}

  static Object parse(TypeKind kind, String text) {
    TextCursor cursor = new TextCursor(text);
    return switch (kind) {
      case DATE -> Ticks.fit(cursor.last(readDate(cursor)));
      case TIME, TIME_NS -> cursor.last(readTimeOfDay(kind, cursor));
      case TIMETZ ->
          Ticks.fit(cursor.last(readTimeOfDay(kind, cursor).atOffset(readOffset(cursor))));
      case TIMESTAMPTZ, TIMESTAMPTZ_NS -> Ticks.fit(kind, cursor.last(readInstant(cursor)));
      default -> Ticks.fit(kind, cursor.last(readTimestamp(cursor)));
    };
  }

  /** What follows the hours on a clock: minutes, optional seconds and fraction, in nanoseconds. */
  static long readNanosOfHour(TextCursor cursor) {
    cursor.expect(':');
    long nanos = readSixtieths(cursor) * 60L * Ticks.NANOS_PER_SECOND;
    if (cursor.accept(':')) {
      nanos += readSixtieths(cursor) * Ticks.NANOS_PER_SECOND + cursor.fractionNanos();
    }
    return nanos;
  }

  private static LocalDate readDate(TextCursor cursor) {
    boolean negative = cursor.acceptMinus();
    if (cursor.accept("infinity")) {
      return negative ? LocalDate.MIN : LocalDate.MAX;
    }
    long year = cursor.number(false);
    cursor.expect('-');
    int month = cursor.twoDigits();
    cursor.expect('-');
    int day = cursor.twoDigits();
    if (year > MAX_YEAR) {
      throw Misfit.outOfRange();
    }
    if (negative) {
      year = -year;
    } else if (year > 0 && cursor.accept(" (BC)")) {
      year = 1 - year;
    }
    try {
      return LocalDate.of((int) year, month, day);
    } catch (DateTimeException impossible) {
      throw new Misfit("the calendar has no such day");
    }
  }

  private static LocalDateTime readTimestamp(TextCursor cursor) {
    LocalDate date = readDate(cursor);
    if (Ticks.isInfinite(date) || !(cursor.accept(' ') || cursor.accept('T'))) {
      return Ticks.startOf(date);
    }
    long nanos = readNanosOfDay(cursor);
    return nanos > LocalTime.MAX.toNanoOfDay()
        ? date.plusDays(1).atStartOfDay()
        : date.atTime(LocalTime.ofNanoOfDay(nanos));
  }

  private static Instant readInstant(TextCursor cursor) {
    LocalDateTime local = readTimestamp(cursor);
    return Ticks.isInfinite(local) ? Ticks.asUtc(local) : local.toInstant(readOffset(cursor));
  }

  private static LocalTime readTimeOfDay(TypeKind kind, TextCursor cursor) {
    long nanos = readNanosOfDay(cursor);
    if (nanos <= LocalTime.MAX.toNanoOfDay()) {
      LocalTime time = LocalTime.ofNanoOfDay(nanos);
      Ticks.requireWholeTicks(kind, time);
      return time;
    }
    if (kind == TypeKind.TIME_NS) {
      throw new Misfit("Java has no value for the end of the day in nanoseconds");
    }
    return LocalTime.MAX;
  }

  /** Up to and including 24:00:00. */
  private static long readNanosOfDay(TextCursor cursor) {
    long nanos = cursor.twoDigits() * 3_600L * Ticks.NANOS_PER_SECOND + readNanosOfHour(cursor);
    if (nanos > Ticks.MICROS_PER_DAY * Ticks.NANOS_PER_MICRO) {
      throw new Misfit("a day has only 24 hours");
    }
    return nanos;
  }

  private static ZoneOffset readOffset(TextCursor cursor) {
    if (cursor.atEnd() || cursor.accept("Z")) {
      return ZoneOffset.UTC;
    }
    boolean negative = cursor.accept('-');
    if (!negative && !cursor.accept('+')) {
      throw cursor.expected("an offset from UTC");
    }
    int seconds = cursor.twoDigits() * 3_600;
    if (cursor.accept(':')) {
      seconds += readSixtieths(cursor) * 60;
      if (cursor.accept(':')) {
        seconds += readSixtieths(cursor);
      }
    }
    if (seconds > ZoneOffset.MAX.getTotalSeconds()) {
      throw new Misfit("its offset is out of range");
    }
    return ZoneOffset.ofTotalSeconds(negative ? -seconds : seconds);
  }

  private static int readSixtieths(TextCursor cursor) {
    int value = cursor.twoDigits();
    if (value >= 60) {
      throw new Misfit("minutes and seconds end at 59");
    }
    return value;
  }
}
