package dev.pintail.model;

import java.io.Serializable;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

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
      throw new LakeException(ErrorCode.INVALID_ARGUMENT, "The bucket count must be positive.");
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
}
