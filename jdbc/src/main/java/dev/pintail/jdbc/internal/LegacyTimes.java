package dev.pintail.jdbc.internal;

import dev.pintail.model.ErrorCode;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.Year;
import java.time.temporal.ChronoField;
import java.time.temporal.Temporal;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.TimeZone;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Converts between {@code java.time} and the older classes of {@code java.sql}. Those count from an
 * instant, in a zone and a part-Julian calendar, so some dates and times have no value in them.
 */
@SuppressWarnings("JavaUtilDate") // JDBC's own classes are the subject here.
final class LegacyTimes {
  private LegacyTimes() {}

  /**
   * A {@link Timestamp} that shows the same date and time in the JVM's zone; if there is none, the
   * argument.
   */
  static Object timestampIfExact(LocalDateTime time) {
    Timestamp timestamp = Timestamp.valueOf(time);
    return time.getYear() > 0
            && time.getYear() < Year.MAX_VALUE
            && timestamp.toLocalDateTime().equals(time)
        ? timestamp
        : time;
  }

  static Timestamp timestamp(Object value, @Nullable Calendar calendar) throws SQLException {
    Object moment = value instanceof String text ? Conversions.parseTimestamp(text) : value;
    if (moment instanceof OffsetDateTime zoned) {
      requireFinite(zoned.toLocalDateTime());
      return Timestamp.from(zoned.toInstant());
    }
    LocalDateTime time = Conversions.convert(moment, LocalDateTime.class);
    if (calendar == null && timestampIfExact(time) instanceof Timestamp exact) {
      return exact;
    }
    Calendar fields = fieldsOf(time, calendar);
    Timestamp timestamp = new Timestamp(fields.getTimeInMillis());
    timestamp.setNanos(time.get(ChronoField.NANO_OF_SECOND));
    requireSame(time, toLocal(timestamp, fields));
    return timestamp;
  }

  static java.sql.Date date(Object value, @Nullable Calendar calendar) throws SQLException {
    LocalDate day = Conversions.convert(localIn(calendar, value), LocalDate.class);
    // Where clocks skip midnight, this is the first moment of the day.
    Calendar fields = fieldsOf(day.atStartOfDay(), calendar);
    java.sql.Date date = new java.sql.Date(fields.getTimeInMillis());
    requireSame(day, toLocal(date, fields));
    return date;
  }

  static Time time(Object value, @Nullable Calendar calendar) throws SQLException {
    if (value instanceof OffsetTime zoned) {
      return new Time(zoned.atDate(LocalDate.EPOCH).toInstant().toEpochMilli());
    }
    LocalTime time = Conversions.convert(localIn(calendar, value), LocalTime.class);
    return new Time(fieldsOf(time.atDate(LocalDate.EPOCH), calendar).getTimeInMillis());
  }

  /**
   * The date, the time or both, as the value's class has it, that clocks in the calendar's zone
   * show.
   */
  static Temporal toLocal(java.util.Date value, Calendar calendar) {
    Calendar fields = new GregorianCalendar(calendar.getTimeZone());
    fields.setTime(value);
    int nanos =
        value instanceof Timestamp precise
            ? precise.getNanos()
            : (int) TimeUnit.MILLISECONDS.toNanos(fields.get(Calendar.MILLISECOND));
    LocalTime time =
        LocalTime.of(
            fields.get(Calendar.HOUR_OF_DAY),
            fields.get(Calendar.MINUTE),
            fields.get(Calendar.SECOND),
            nanos);
    if (value instanceof Time) {
      return time;
    }
    int year =
        fields.get(Calendar.ERA) == GregorianCalendar.BC
            ? 1 - fields.get(Calendar.YEAR)
            : fields.get(Calendar.YEAR);
    try {
      LocalDate date =
          LocalDate.of(year, fields.get(Calendar.MONTH) + 1, fields.get(Calendar.DAY_OF_MONTH));
      return value instanceof java.sql.Date ? date : date.atTime(time);
    } catch (DateTimeException julianLeapDay) {
      throw ErrorCode.INVALID_VALUE.error(
          julianLeapDay, "The date %s exists only in the Julian calendar.", value);
    }
  }

  private static Object localIn(@Nullable Calendar calendar, Object value) throws SQLException {
    if (calendar != null && value instanceof OffsetDateTime zoned) {
      requireFinite(zoned.toLocalDateTime());
      return zoned.atZoneSameInstant(calendar.getTimeZone().toZoneId()).toLocalDateTime();
    }
    return value;
  }

  private static Calendar fieldsOf(LocalDateTime time, @Nullable Calendar calendar)
      throws SQLException {
    requireFinite(time);
    Calendar fields =
        new GregorianCalendar(calendar == null ? TimeZone.getDefault() : calendar.getTimeZone());
    fields.clear();
    fields.set(Calendar.ERA, time.getYear() > 0 ? GregorianCalendar.AD : GregorianCalendar.BC);
    fields.set(
        time.get(ChronoField.YEAR_OF_ERA),
        time.getMonthValue() - 1,
        time.getDayOfMonth(),
        time.getHour(),
        time.getMinute(),
        time.getSecond());
    fields.set(Calendar.MILLISECOND, time.get(ChronoField.MILLI_OF_SECOND));
    return fields;
  }

  private static void requireFinite(LocalDateTime time) throws SQLException {
    if (Math.abs(time.getYear()) == Year.MAX_VALUE) {
      throw SqlErrors.of(
          "22008",
          "The classes of java.sql cannot hold infinity. Read it with getObject or getString.");
    }
  }

  private static void requireSame(Temporal wanted, Temporal found) throws SQLException {
    if (!wanted.equals(found)) {
      throw SqlErrors.of(
          "22008",
          "The time zone or calendar skips %s, so the classes of java.sql cannot hold it. Read it as a class of java.time."
              .formatted(wanted));
    }
  }
}
