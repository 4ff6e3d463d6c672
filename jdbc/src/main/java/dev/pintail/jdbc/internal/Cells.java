package dev.pintail.jdbc.internal;

import static java.util.Objects.requireNonNull;

import dev.pintail.model.value.Values;
import java.sql.Array;
import java.sql.SQLException;
import java.sql.Struct;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.ZoneOffset;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.duckdb.DuckDBArray;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBStruct;
import org.jspecify.annotations.Nullable;

/**
 * Reads the values in a vector exactly. As in {@link Values}, a class's {@code MAX} and {@code MIN}
 * are the infinities, and {@code LocalTime.MAX} is 24:00:00.
 */
final class Cells {
  private static final long MILLIS_PER_SECOND = 1_000;
  private static final long MICROS_PER_SECOND = 1_000_000;
  private static final long NANOS_PER_SECOND = 1_000_000_000;
  private static final long SECONDS_PER_DAY = 86_400;

  // A zoned time has its microseconds above 24 bits that count down from the widest offset.
  private static final int OFFSET_BITS = 24;
  private static final int WIDEST_OFFSET_SECONDS = 16 * 3_600 - 1;

  private Cells() {}

  /** What {@code getObject} gives. */
  static @Nullable Object object(Object vector, int row) throws SQLException {
    Object value = exact(vector, row);
    return value instanceof LocalDateTime time ? LegacyTimes.timestampIfExact(time) : value;
  }

  /** The same, except that a timestamp is always a {@link LocalDateTime}. */
  static @Nullable Object exact(Object vector, int row) throws SQLException {
    if (Vectors.isNull(vector, row)) {
      return null;
    }
    return switch (Vectors.type(vector)) {
      case DATE -> date(Vectors.int32(vector, row));
      case TIME -> time(Vectors.int64(vector, row));
      case TIME_NS -> preciseTime(vector, row);
      case TIME_WITH_TIME_ZONE -> zonedTime(Vectors.int64(vector, row));
      case TIMESTAMP_S -> timestamp(Vectors.int64(vector, row), 1);
      case TIMESTAMP_MS -> timestamp(Vectors.int64(vector, row), MILLIS_PER_SECOND);
      case TIMESTAMP -> timestamp(Vectors.int64(vector, row), MICROS_PER_SECOND);
      case TIMESTAMP_NS -> timestamp(Vectors.int64(vector, row), NANOS_PER_SECOND);
      case TIMESTAMP_WITH_TIME_ZONE ->
          inUtc(timestamp(Vectors.int64(vector, row), MICROS_PER_SECOND));
      case VARCHAR, JSON, BLOB, GEOMETRY -> Vectors.varying(vector, row);
      case LIST, ARRAY -> list((DuckDBArray) Vectors.varying(vector, row));
      case MAP -> map((DuckDBArray) Vectors.varying(vector, row));
      case STRUCT -> struct((DuckDBStruct) Vectors.varying(vector, row));
      case UNION -> member((DuckDBStruct) Vectors.varying(vector, row));
      case VARIANT -> exact(Vectors.varying(vector, row), 0);
      default -> Vectors.decode(vector, row);
    };
  }

  /**
   * The one value that has no {@link LocalTime}, since {@code MAX} is an ordinary time in
   * nanoseconds.
   */
  static boolean isEndOfDayInNanos(Object vector, int row) {
    return Vectors.type(vector) == DuckDBColumnType.TIME_NS
        && Vectors.int64(vector, row) == SECONDS_PER_DAY * NANOS_PER_SECOND;
  }

  static OffsetDateTime inUtc(LocalDateTime time) {
    if (time.equals(LocalDateTime.MAX)) {
      return OffsetDateTime.MAX;
    }
    return time.equals(LocalDateTime.MIN) ? OffsetDateTime.MIN : time.atOffset(ZoneOffset.UTC);
  }

  private static LocalDate date(int days) {
    if (Math.abs(days) == Integer.MAX_VALUE) {
      return days > 0 ? LocalDate.MAX : LocalDate.MIN;
    }
    return LocalDate.ofEpochDay(days);
  }

  private static LocalTime time(long micros) {
    return micros == SECONDS_PER_DAY * MICROS_PER_SECOND
        ? LocalTime.MAX
        : LocalTime.ofNanoOfDay(TimeUnit.MICROSECONDS.toNanos(micros));
  }

  private static LocalTime preciseTime(Object vector, int row) throws SQLException {
    if (isEndOfDayInNanos(vector, row)) {
      throw SqlErrors.of(
          "22008", "No Java class holds 24:00:00 of a TIME_NS. Read it with getString.");
    }
    return LocalTime.ofNanoOfDay(Vectors.int64(vector, row));
  }

  private static OffsetTime zonedTime(long bits) {
    int offset = WIDEST_OFFSET_SECONDS - (int) (bits & ((1 << OFFSET_BITS) - 1));
    return time(bits >>> OFFSET_BITS).atOffset(ZoneOffset.ofTotalSeconds(offset));
  }

  private static LocalDateTime timestamp(long ticks, long ticksPerSecond) {
    if (Math.abs(ticks) == Long.MAX_VALUE) {
      return ticks > 0 ? LocalDateTime.MAX : LocalDateTime.MIN;
    }
    long nanos = Math.floorMod(ticks, ticksPerSecond) * (NANOS_PER_SECOND / ticksPerSecond);
    return LocalDateTime.ofEpochSecond(
        Math.floorDiv(ticks, ticksPerSecond), (int) nanos, ZoneOffset.UTC);
  }

  private static Array list(DuckDBArray list) throws SQLException {
    return new SqlArray(
            list.getBaseTypeName().replace("_WITH_TIME_ZONE", " WITH TIME ZONE"),
            objects(Vectors.elements(list)))
        .jdbc();
  }

  private static Struct struct(DuckDBStruct struct) throws SQLException {
    return new SqlStruct(struct.getSQLTypeName(), objects(Vectors.fields(struct)));
  }

  private static Map<@Nullable Object, @Nullable Object> map(DuckDBArray entries)
      throws SQLException {
    Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
    for (Object entry : objects(Vectors.elements(entries))) {
      Object[] keyAndValue = ((Struct) requireNonNull(entry)).getAttributes();
      map.put(keyAndValue[0], keyAndValue[1]);
    }
    return map;
  }

  /** A union is a struct whose first field tells which of the others is set. */
  private static @Nullable Object member(DuckDBStruct union) throws SQLException {
    Vectors.Slice fields = Vectors.fields(union);
    int tag = ((Number) union.getAttributes()[0]).intValue();
    return exact(fields.vectors().get(tag + 1), fields.offset());
  }

  private static @Nullable Object[] objects(Vectors.Slice slice) throws SQLException {
    @Nullable Object[] values = new Object[slice.vectors().size() * slice.length()];
    int next = 0;
    for (Object vector : slice.vectors()) {
      for (int i = 0; i < slice.length(); i++) {
        values[next++] = object(vector, slice.offset() + i);
      }
    }
    return values;
  }
}
