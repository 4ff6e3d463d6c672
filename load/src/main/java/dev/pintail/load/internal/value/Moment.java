package dev.pintail.load.internal.value;

import static java.util.Objects.requireNonNullElse;

import dev.pintail.load.internal.value.LoadOptions.DateOrder;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.Month;
import java.time.YearMonth;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A date, and perhaps a time, as it was written. Which day it is may depend on the order of its
 * parts.
 *
 * @param parts in the order written, except that a month's name comes second and its day first
 * @param order the order of the parts, if the spelling tells it
 * @param shortYear whether no part has four digits
 * @param dotted as in 31.1.2026, which no country writes with the month first
 */
public record Moment(
    List<Integer> parts,
    @Nullable DateOrder order,
    boolean shortYear,
    boolean dotted,
    @Nullable LocalTime time,
    @Nullable ZoneOffset offset) {
  private static final int MIN_LENGTH = 6;
  private static final int MAX_LENGTH = 80;
  private static final int DATE_LENGTH = 10;
  private static final int NANO_DIGITS = 9;

  private static final String CLOCK =
      "(?<hour>\\d{1,2}):(?<minute>\\d\\d)(?::(?<second>\\d\\d)(?:[.,](?<nanos>\\d{1,9}))?)?(?:\\h*(?<half>[ap])\\.?m\\.?)?";
  private static final String TAIL =
      "(?:(?:T|,?\\h+)" + CLOCK + "\\h*(?<zone>Z|UTC|GMT)?(?<offset>[-+]\\d\\d(?::?\\d\\d)?)?)?";
  private static final String WEEKDAY = "(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,?\\h+)?";
  private static final String DAY = "(?<day>\\d{1,2})(?:st|nd|rd|th)?";
  private static final String MONTH = "(?<month>[a-z]{3,9})\\.?";
  private static final String YEAR = "(?<year>\\d{4}|\\d\\d)";

  private static final Pattern TIME = compile(CLOCK);
  private static final Pattern NUMERIC =
      compile(
          "(?<a>\\d{4}|\\d{1,2})(?<gap>[-/.])(?<b>\\d{1,2})\\k<gap>(?<c>\\d{4}|\\d{1,2})" + TAIL);
  private static final List<Pattern> NAMED =
      List.of(
          compile(WEEKDAY + DAY + "(?:\\.?\\h+|[-/]?)" + MONTH + "(?:,?\\h+|[-/]?)" + YEAR + TAIL),
          compile(WEEKDAY + MONTH + "[-/\\h]" + DAY + "(?:,?\\h+|[-/,])" + YEAR + TAIL),
          compile("(?<year>\\d{4})[-/\\h]" + MONTH + "[-/\\h]" + DAY + TAIL));

  /** Null if the text is not shaped like a date, or has an impossible time. */
  static @Nullable Moment read(String text) {
    if (text.length() < MIN_LENGTH || text.length() > MAX_LENGTH) {
      return null;
    }
    try {
      if (fits(text, "dddd-dd-dd") || fits(text, "dddd-dd-dd dd:dd:dd")) {
        List<Integer> parts = List.of(number(text, 0, 4), number(text, 5, 7), number(text, 8, 10));
        LocalTime time =
            text.length() == DATE_LENGTH
                ? null
                : LocalTime.of(number(text, 11, 13), number(text, 14, 16), number(text, 17, 19));
        return new Moment(parts, DateOrder.YMD, false, false, time, null);
      }
      if (Numerals.isPlain(text.replace(',', '.'))) {
        return null;
      }
      Matcher numeric = NUMERIC.matcher(text);
      if (numeric.matches()) {
        return numeric(numeric);
      }
      for (Pattern pattern : NAMED) {
        Matcher named = pattern.matcher(text);
        if (named.matches()) {
          return named(named);
        }
      }
      return null;
    } catch (DateTimeException impossibleTime) {
      return null;
    }
  }

  /** Null if the text is not a time of day. */
  public static @Nullable LocalTime readTime(String text) {
    Matcher clock = TIME.matcher(text);
    try {
      return clock.matches() ? time(clock) : null;
    } catch (DateTimeException impossible) {
      return null;
    }
  }

  /** Null if there is no such day. A two-digit year falls in the century from {@code firstYear}. */
  @Nullable LocalDate date(DateOrder assumed, int firstYear) {
    DateOrder actual = order == null ? assumed : order;
    if (order == null && actual == DateOrder.YMD && !shortYear) {
      return null;
    }
    int year = parts.get(actual == DateOrder.YMD ? 0 : 2);
    int month = parts.get(actual == DateOrder.MDY ? 0 : 1);
    int day = parts.get(actual == DateOrder.YMD ? 2 : actual == DateOrder.MDY ? 1 : 0);
    year = shortYear ? firstYear + Math.floorMod(year - firstYear, 100) : year;
    return year >= 1 && month >= 1 && month <= 12 && YearMonth.of(year, month).isValidDay(day)
        ? LocalDate.of(year, month, day)
        : null;
  }

  /** Whether the text has the form, in which d is a digit and the space may be a T. */
  static boolean fits(String text, String form) {
    return text.length() == form.length() && startsLike(text, form);
  }

  static boolean startsLike(String text, String form) {
    for (int i = 0; i < form.length(); i++) {
      char wanted = form.charAt(i);
      char found = i < text.length() ? text.charAt(i) : 0;
      if (wanted == 'd'
          ? !Numerals.isDigit(found)
          : (found != wanted && !(wanted == ' ' && found == 'T'))) {
        return false;
      }
    }
    return true;
  }

  private static @Nullable Moment numeric(Matcher found) {
    String a = found.group("a");
    String b = found.group("b");
    String c = found.group("c");
    boolean yearFirst = a.length() == 4;
    boolean shortYear = !yearFirst && c.length() < 4;
    boolean dotted = found.group("gap").equals(".");
    // The likes of 1.2.10 are versions.
    if ((yearFirst && c.length() == 4)
        || (shortYear && (c.length() < 2 || (dotted && a.length() + b.length() < 4)))) {
      return null;
    }
    List<Integer> parts = List.of(Integer.parseInt(a), Integer.parseInt(b), Integer.parseInt(c));
    DateOrder order = yearFirst ? DateOrder.YMD : null;
    return new Moment(parts, order, shortYear, dotted, time(found), offset(found));
  }

  private static @Nullable Moment named(Matcher found) {
    String name = found.group("month").toUpperCase(Locale.ROOT);
    for (Month month : Month.values()) {
      if (month.name().startsWith(name)) {
        String year = found.group("year");
        List<Integer> parts =
            List.of(Integer.parseInt(found.group("day")), month.getValue(), Integer.parseInt(year));
        boolean shortYear = year.length() == 2;
        return new Moment(parts, DateOrder.DMY, shortYear, false, time(found), offset(found));
      }
    }
    return null;
  }

  private static @Nullable LocalTime time(Matcher found) {
    if (found.group("hour") == null) {
      return null;
    }
    int hour = Integer.parseInt(found.group("hour"));
    String half = found.group("half");
    if (half != null) {
      if (hour < 1 || hour > 12) {
        throw new DateTimeException("Not an hour of a half day");
      }
      hour = hour % 12 + (half.equalsIgnoreCase("p") ? 12 : 0);
    }
    String nanos = requireNonNullElse(found.group("nanos"), "");
    return LocalTime.of(
        hour,
        Integer.parseInt(found.group("minute")),
        Integer.parseInt(requireNonNullElse(found.group("second"), "0")),
        Integer.parseInt(nanos + "0".repeat(NANO_DIGITS - nanos.length())));
  }

  private static @Nullable ZoneOffset offset(Matcher found) {
    String offset = found.group("offset");
    return offset != null
        ? ZoneOffset.of(offset)
        : found.group("zone") != null ? ZoneOffset.UTC : null;
  }

  private static int number(String text, int start, int end) {
    return Integer.parseInt(text, start, end, 10);
  }

  private static Pattern compile(String regex) {
    return Pattern.compile(regex, Pattern.CASE_INSENSITIVE);
  }
}
