package dev.pintail.internal.value;

import static dev.pintail.model.value.Ticks.MICROS_PER_SECOND;
import static dev.pintail.model.value.Ticks.NANOS_PER_MICRO;

import dev.pintail.model.Interval;
import dev.pintail.model.Names;

/** The text of intervals: written as DuckDB does, and also read as PostgreSQL writes it. */
public final class IntervalText {
  private static final long MICROS_PER_MINUTE = 60 * MICROS_PER_SECOND;
  private static final long MICROS_PER_HOUR = 60 * MICROS_PER_MINUTE;

  private final TextCursor cursor;
  private long months;
  private long days;
  private long micros;

  private IntervalText(String text) {
    this.cursor = new TextCursor(text);
  }

  public static String format(Interval interval) {
    StringBuilder out = new StringBuilder();
    appendPart(out, interval.months() / 12, "year");
    appendPart(out, interval.months() % 12, "month");
    appendPart(out, interval.days(), "day");
    long micros = interval.micros();
    if (micros != 0 || out.isEmpty()) {
      out.append(out.isEmpty() ? "" : " ").append(micros < 0 ? "-" : "");
      TemporalPrinter.appendClock(
          out,
          Math.abs(micros / MICROS_PER_SECOND),
          (int) (Math.abs(micros % MICROS_PER_SECOND) * NANOS_PER_MICRO));
    }
    return out.toString();
  }

  private static void appendPart(StringBuilder out, int count, String unit) {
    if (count != 0) {
      out.append(out.isEmpty() ? "" : " ").append(count).append(' ').append(unit);
      out.append(count == 1 || count == -1 ? "" : "s");
    }
  }

  static Interval parse(String text) {
    IntervalText parts = new IntervalText(text);
    try {
      do {
        parts.readPart();
      } while (parts.cursor.accept(' '));
      parts.cursor.expectEnd();
      return new Interval(Math.toIntExact(parts.months), Math.toIntExact(parts.days), parts.micros);
    } catch (ArithmeticException overflow) {
      throw Misfit.outOfRange();
    }
  }

  private void readPart() {
    int sign = cursor.acceptMinus() ? -1 : 1;
    long count = cursor.number(sign < 0);
    if (cursor.peek() == ':') {
      micros = plus(micros, count, MICROS_PER_HOUR);
      addNanos(sign * TemporalParser.readNanosOfHour(cursor));
      return;
    }
    int fraction = cursor.fractionNanos();
    cursor.expect(' ');
    String unit = Names.fold(cursor.takeUntil(" "));
    String singular = unit.endsWith("s") ? unit.substring(0, unit.length() - 1) : unit;
    switch (singular) {
      case "year" -> months = plus(months, count, 12);
      case "month", "mon" -> months = plus(months, count, 1);
      case "week" -> days = plus(days, count, 7);
      case "day" -> days = plus(days, count, 1);
      case "hour" -> micros = plus(micros, count, MICROS_PER_HOUR);
      case "minute", "min" -> micros = plus(micros, count, MICROS_PER_MINUTE);
      case "second", "sec" -> micros = plus(micros, count, MICROS_PER_SECOND);
      case "millisecond" -> micros = plus(micros, count, 1_000);
      case "microsecond" -> micros = plus(micros, count, 1);
      default -> throw new Misfit(Misfit.show(unit) + " is not a unit of time");
    }
    if (fraction != 0 && !singular.startsWith("sec")) {
      throw new Misfit("only seconds may have a fraction");
    }
    addNanos((long) sign * fraction);
  }

  private void addNanos(long nanos) {
    if (nanos % NANOS_PER_MICRO != 0) {
      throw Misfit.losesDigits();
    }
    micros = Math.addExact(micros, nanos / NANOS_PER_MICRO);
  }

  private static long plus(long total, long count, long unit) {
    return Math.addExact(total, Math.multiplyExact(count, unit));
  }
}
