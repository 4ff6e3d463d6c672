package dev.pintail.model;

import dev.pintail.model.value.Bucketing;
import dev.pintail.model.value.Ticks;
import dev.pintail.model.value.ValueText;
import java.io.Serializable;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How a partition value is derived from a column.
 *
 * @param buckets the number of buckets; 0 for other kinds
 */
public record Transform(Kind kind, int buckets) implements Serializable {
  public static final Transform IDENTITY = of(Kind.IDENTITY);

  private static final Pattern BUCKET = Pattern.compile("bucket\\(([1-9]\\d{0,9})\\)");

  /**
   * The calendar kinds give a field of the date, and the epoch kinds (format 1.1) a count since
   * 1970.
   */
  public enum Kind {
    IDENTITY,
    YEAR,
    MONTH,
    DAY,
    HOUR,
    BUCKET,
    EPOCH_YEAR,
    EPOCH_MONTH,
    EPOCH_DAY,
    EPOCH_HOUR;

    public String word() {
      return name().toLowerCase(Locale.ROOT);
    }

    public boolean isEpoch() {
      return name().startsWith("EPOCH");
    }
  }

  public Transform {
    if (kind == Kind.BUCKET && buckets <= 0) {
      throw ErrorCode.INVALID_ARGUMENT.error("The bucket count must be positive.");
    }
  }

  public static Transform of(Kind kind) {
    return new Transform(kind, 0);
  }

  public static Transform bucket(int buckets) {
    return new Transform(Kind.BUCKET, buckets);
  }

  public static Optional<Transform> fromFormatName(String name) {
    String lower = Names.fold(name);
    Matcher bucket = BUCKET.matcher(lower);
    if (bucket.matches() && Long.parseLong(bucket.group(1)) <= Integer.MAX_VALUE) {
      return Optional.of(bucket(Integer.parseInt(bucket.group(1))));
    }
    return Arrays.stream(Kind.values())
        .filter(kind -> kind != Kind.BUCKET && kind.word().equals(lower))
        .findFirst()
        .map(Transform::of);
  }

  public String formatName() {
    return kind == Kind.BUCKET ? "bucket(" + buckets + ")" : kind.word();
  }

  public boolean accepts(Type type) {
    TypeKind source = type.kind();
    return switch (kind) {
      case IDENTITY, BUCKET ->
          !type.contains(leaf -> leaf == TypeKind.VARIANT || leaf == TypeKind.GEOMETRY);
      default ->
          source == TypeKind.DATE
              || source.isZonelessTimestamp()
              || source.isZonedTimestamp()
              || (kind == Kind.HOUR && source == TypeKind.TIME);
    };
  }

  public int bucketOf(int hash) {
    return (hash & Integer.MAX_VALUE) % buckets;
  }

  /** A value's partition value, as the catalog stores it. */
  public @Nullable String textOf(Type type, @Nullable Object value) {
    if (value == null) {
      return null;
    }
    if (kind == Kind.IDENTITY) {
      return ValueText.format(type, value);
    }
    Long number = numberOf(type, value);
    return number == null ? null : number.toString();
  }

  /**
   * The result of any transform but the identity. Times with a zone are taken in UTC, and an
   * infinity has no calendar field.
   */
  public @Nullable Long numberOf(Type type, Object value) {
    if (kind == Kind.BUCKET) {
      return (long) bucketOf(Bucketing.hash(type, value));
    }
    if (value instanceof LocalTime time) {
      return Ticks.isEndOfDay(type.kind(), time) ? 24L : time.getHour();
    }
    LocalDateTime utc =
        value instanceof Instant instant
            ? Ticks.withoutZone(instant)
            : value instanceof LocalDate date ? Ticks.startOf(date) : (LocalDateTime) value;
    if (Ticks.isInfinite(utc)) {
      return null;
    }
    long years = utc.getYear() - 1970L;
    return switch (kind) {
      case YEAR -> (long) utc.getYear();
      case MONTH -> (long) utc.getMonthValue();
      case DAY -> (long) utc.getDayOfMonth();
      case HOUR -> (long) utc.getHour();
      case EPOCH_YEAR -> years;
      case EPOCH_MONTH -> years * 12 + utc.getMonthValue() - 1;
      case EPOCH_DAY -> utc.toLocalDate().toEpochDay();
      case EPOCH_HOUR -> utc.toLocalDate().toEpochDay() * 24 + utc.getHour();
      case IDENTITY, BUCKET -> throw new IllegalStateException("Not a calendar transform: " + kind);
    };
  }
}
