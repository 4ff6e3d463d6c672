package dev.pintail.engine.internal.write;

import dev.pintail.engine.internal.duckdb.ScalarFunctions;
import dev.pintail.model.Transform;
import dev.pintail.model.Type;
import dev.pintail.model.value.DuckSql;
import dev.pintail.model.value.ValueText;

/** The SQL that works out a row's partition values. */
public final class PartitionValues {
  private PartitionValues() {}

  private static String hash(String value, Type type) {
    boolean hashedAsLong =
        type.kind().isInteger() && !type.kind().isUnsigned() && type.kind().integerBits() <= 64;
    return hashedAsLong
        ? "%s(CAST(%s AS BIGINT))".formatted(ScalarFunctions.HASH_LONG, value)
        : "%s(%s, %s)"
            .formatted(
                ScalarFunctions.HASH_TEXT,
                DuckSql.literal(type.sql()),
                DuckSql.toText(value, type));
  }

  /** One key's value as text. Times with a zone are taken in UTC, so that all writers agree. */
  public static String text(String value, Type type, Transform transform) {
    String utc =
        type.kind().isZonedTimestamp()
            ? "CASE WHEN isfinite(%s) THEN make_timestamp(epoch_us(%s)) END".formatted(value, value)
            : value;
    String years = "(year(" + utc + ") - 1970)";
    String days = "(CAST(" + utc + " AS DATE) - DATE '1970-01-01')";
    String derived =
        switch (transform.kind()) {
          case IDENTITY -> DuckSql.toText(value, type);
          case YEAR, MONTH, DAY, HOUR -> transform.kind().word() + "(" + utc + ")";
          case BUCKET ->
              "(%s & %s) %% %s"
                  .formatted(hash(value, type), Integer.MAX_VALUE, transform.buckets());
          case EPOCH_YEAR -> years;
          case EPOCH_MONTH -> years + " * 12 + month(" + utc + ") - 1";
          case EPOCH_DAY -> "CASE WHEN isfinite(%s) THEN %s END".formatted(utc, days);
          case EPOCH_HOUR ->
              "CASE WHEN isfinite(%s) THEN %s * 24 + hour(%s) END".formatted(utc, days, utc);
        };
    return DuckSql.cast(derived, Type.VARCHAR);
  }

  /** The value as the catalog stores it, from the text that {@link #text} gave. */
  static String canonical(String text, Type type, Transform transform) {
    return transform.kind() == Transform.Kind.IDENTITY
        ? ValueText.format(type, ValueText.parse(type, text))
        : text;
  }
}
