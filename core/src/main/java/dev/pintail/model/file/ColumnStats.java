package dev.pintail.model.file;

import dev.pintail.model.Type;
import dev.pintail.model.value.ValueText;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * What is known about one leaf column of one file. Null means unknown.
 *
 * @param valueCount the values that are not NULL
 * @param min a lower bound in text form, leaving NaN out
 * @param extra JSON, for geometry
 */
public record ColumnStats(
    @Nullable Long sizeBytes,
    @Nullable Long valueCount,
    @Nullable Long nullCount,
    @Nullable String min,
    @Nullable String max,
    @Nullable Boolean containsNan,
    @Nullable String extra)
    implements Serializable {
  public static final ColumnStats UNKNOWN =
      new ColumnStats(null, null, null, null, null, null, null);

  /** Whether files of this type get bounds. The others have none that order as their values do. */
  public static boolean hasBounds(Type type) {
    return switch (type.kind()) {
      case INT128, UINT128, TIME_NS, TIMETZ, INTERVAL, GEOMETRY, VARIANT, NULL -> false;
      default -> !type.isNested();
    };
  }

  /** The statistics of {@code rows} rows that all hold the same value. */
  public static ColumnStats constant(Type type, @Nullable Object value, long rows) {
    if (value == null) {
      return new ColumnStats(0L, 0L, rows, null, null, null, null);
    }
    boolean nan = type.kind().isFloat() && Double.isNaN(((Number) value).doubleValue());
    String text = nan || !hasBounds(type) ? null : ValueText.format(type, value);
    return new ColumnStats(0L, rows, 0L, text, text, type.kind().isFloat() ? nan : null, null);
  }

  public ColumnStats withBounds(@Nullable String newMin, @Nullable String newMax) {
    return new ColumnStats(sizeBytes, valueCount, nullCount, newMin, newMax, containsNan, extra);
  }
}
