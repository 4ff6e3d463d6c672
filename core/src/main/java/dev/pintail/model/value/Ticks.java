package dev.pintail.model.value;

import dev.pintail.internal.value.Misfit;
import dev.pintail.model.TypeKind;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.Temporal;

/** Dates and times as the counts of days or ticks that DuckDB stores, and the limits of those. */
public final class Ticks {
  public static final long NANOS_PER_MICRO = 1_000;
  public static final long MICROS_PER_SECOND = 1_000_000;
  public static final long NANOS_PER_SECOND = 1_000_000_000;
  public static final long MICROS_PER_DAY = 86_400 * MICROS_PER_SECOND;

  /** 15:59:59, the widest offset of a {@code timetz}. */
  static final int MAX_OFFSET_SECONDS = 16 * 3_600 - 1;

  // The largest count stands for infinity and its negation for minus infinity.
  private static final Instant MIN_NANOS = Instant.EPOCH.minusNanos(Long.MAX_VALUE - 1);
  private static final Instant MAX_NANOS = Instant.EPOCH.plusNanos(Long.MAX_VALUE - 1);
  private static final Instant MAX_MICROS = toInstant(TypeKind.TIMESTAMP, Long.MAX_VALUE - 1);

  /** DuckDB cannot split the incomplete day before this into a date and a time. */
  private static final Instant MIN_MICROS =
      toInstant(TypeKind.TIMESTAMP, Long.MIN_VALUE / MICROS_PER_DAY * MICROS_PER_DAY);

  private Ticks() {}

  public static boolean isInfinite(LocalDate date) {
    return date.equals(LocalDate.MAX) || date.equals(LocalDate.MIN);
  }

  public static boolean isInfinite(LocalDateTime timestamp) {
    return timestamp.equals(LocalDateTime.MAX) || timestamp.equals(LocalDateTime.MIN);
  }

  public static boolean isInfinite(Instant instant) {
    return instant.equals(Instant.MAX) || instant.equals(Instant.MIN);
  }

  /** The start of the day; infinities stay infinite. */
  public static LocalDateTime startOf(LocalDate date) {
    return date.equals(LocalDate.MAX) ? LocalDateTime.MAX : date.atStartOfDay();
  }

  /** The timestamp read as UTC; infinities stay infinite. */
  public static Instant asUtc(LocalDateTime timestamp) {
    if (isInfinite(timestamp)) {
      return timestamp.getYear() > 0 ? Instant.MAX : Instant.MIN;
    }
    return timestamp.toInstant(ZoneOffset.UTC);
  }

  /** The length of one tick of a time or timestamp kind. */
  static long nanosPerTick(TypeKind kind) {
    return switch (kind) {
      case TIMESTAMP_S -> NANOS_PER_SECOND;
      case TIMESTAMP_MS -> 1_000_000;
      case TIME_NS, TIMESTAMP_NS, TIMESTAMPTZ_NS -> 1;
      default -> NANOS_PER_MICRO;
    };
  }

  public static long of(LocalDate date) {
    if (isInfinite(date)) {
      return Integer.signum(date.getYear()) * (long) Integer.MAX_VALUE;
    }
    return date.toEpochDay();
  }

  public static long of(TypeKind kind, LocalTime time) {
    return isEndOfDay(kind, time) ? MICROS_PER_DAY : time.toNanoOfDay() / nanosPerTick(kind);
  }

  public static long of(TypeKind kind, Instant instant) {
    if (isInfinite(instant)) {
      return Long.signum(instant.getEpochSecond()) * Long.MAX_VALUE;
    }
    // Near the lower limit the product wraps around, and the sum wraps back.
    long tick = nanosPerTick(kind);
    return instant.getEpochSecond() * (NANOS_PER_SECOND / tick) + instant.getNano() / tick;
  }

  /** The date that a count of days stands for. */
  public static LocalDate toDate(int days) {
    if (Math.abs(days) == Integer.MAX_VALUE) {
      return days > 0 ? LocalDate.MAX : LocalDate.MIN;
    }
    return LocalDate.ofEpochDay(days);
  }

  /** The time of day that a count of the kind's ticks stands for. */
  public static LocalTime toTime(TypeKind kind, long ticks) {
    return LocalTime.ofNanoOfDay(Math.min(ticks * nanosPerTick(kind), LocalTime.MAX.toNanoOfDay()));
  }

  /** The moment that a count of the kind's ticks stands for. */
  public static Instant toInstant(TypeKind kind, long ticks) {
    if (Math.abs(ticks) == Long.MAX_VALUE) {
      return ticks > 0 ? Instant.MAX : Instant.MIN;
    }
    long tick = nanosPerTick(kind);
    long perSecond = NANOS_PER_SECOND / tick;
    return Instant.ofEpochSecond(ticks / perSecond, ticks % perSecond * tick);
  }

  /** The inverse of {@link #asUtc}. */
  public static LocalDateTime withoutZone(Instant instant) {
    if (isInfinite(instant)) {
      return instant.equals(Instant.MAX) ? LocalDateTime.MAX : LocalDateTime.MIN;
    }
    return LocalDateTime.ofInstant(instant, ZoneOffset.UTC);
  }

  /** Whether the time stands for 24:00:00. In nanoseconds, that value is an ordinary time. */
  public static boolean isEndOfDay(TypeKind kind, LocalTime time) {
    return kind != TypeKind.TIME_NS && time.equals(LocalTime.MAX);
  }

  public static LocalDate fit(LocalDate date) {
    if (!isInfinite(date) && Math.abs(date.toEpochDay()) >= Integer.MAX_VALUE) {
      throw Misfit.outOfRange();
    }
    return date;
  }

  public static LocalTime fit(TypeKind kind, LocalTime time) {
    if (!isEndOfDay(kind, time)) {
      requireWholeTicks(kind, time);
    }
    return time;
  }

  public static OffsetTime fit(OffsetTime time) {
    fit(TypeKind.TIMETZ, time.toLocalTime());
    if (Math.abs(time.getOffset().getTotalSeconds()) > MAX_OFFSET_SECONDS) {
      throw new Misfit("its offset is more than 15:59:59");
    }
    return time;
  }

  public static LocalDateTime fit(TypeKind kind, LocalDateTime timestamp) {
    fit(kind, asUtc(timestamp));
    return timestamp;
  }

  public static Instant fit(TypeKind kind, Instant instant) {
    if (isInfinite(instant)) {
      return instant;
    }
    // Seconds and milliseconds have the range of microseconds, through which DuckDB converts them.
    boolean nanos = nanosPerTick(kind) == 1;
    if (instant.isBefore(nanos ? MIN_NANOS : MIN_MICROS)
        || instant.isAfter(nanos ? MAX_NANOS : MAX_MICROS)) {
      throw Misfit.outOfRange();
    }
    requireWholeTicks(kind, instant);
    return instant;
  }

  public static void requireWholeTicks(TypeKind kind, Temporal time) {
    if (time.get(ChronoField.NANO_OF_SECOND) % nanosPerTick(kind) != 0) {
      throw Misfit.losesDigits();
    }
  }
}
