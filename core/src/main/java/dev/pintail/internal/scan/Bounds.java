package dev.pintail.internal.scan;

import dev.pintail.model.Filter;
import dev.pintail.model.LakeException;
import dev.pintail.model.Type;
import dev.pintail.model.TypeKind;
import dev.pintail.model.file.ColumnStats;
import dev.pintail.model.value.DuckSql;
import dev.pintail.model.value.ValueText;
import dev.pintail.model.value.Values;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What is proven about one top-level column of a file. A missing bound proves nothing.
 *
 * @param mightHoldValue false only if every row is NULL
 */
public record Bounds(
    @Nullable Object min,
    @Nullable Object max,
    boolean mightHoldNull,
    boolean mightHoldValue,
    boolean mightHoldNan) {
  public static final Bounds UNKNOWN = new Bounds(null, null, true, true, true);

  private static final Pattern ENDS_IN_OFFSET =
      Pattern.compile("(?s).*:.*([+-]\\d\\d(:\\d\\d)*|Z)|-?infinity");

  public static Bounds of(@Nullable ColumnStats stats, Type type, long recordCount) {
    if (stats == null || type.isNested() || type.kind() == TypeKind.VARIANT) {
      return UNKNOWN;
    }
    Long values = stats.valueCount();
    Long nulls = stats.nullCount();
    boolean mightHoldNull = true;
    boolean mightHoldValue = true;
    if (values != null && nulls != null && values + nulls == recordCount) {
      mightHoldNull = nulls > 0;
      mightHoldValue = values > 0;
    }
    return new Bounds(
        bound(stats.min(), type, false),
        bound(stats.max(), type, true),
        mightHoldNull,
        mightHoldValue,
        type.kind().isFloat() && !Boolean.FALSE.equals(stats.containsNan()));
  }

  /** What is proven about the rows of all these files together. */
  static Bounds spanning(Type type, List<Bounds> files) {
    List<Bounds> withValues = files.stream().filter(Bounds::mightHoldValue).toList();
    Comparator<Object> order = (one, other) -> Values.compare(type, one, other);
    boolean bounded =
        withValues.stream()
            .allMatch(
                file ->
                    file.min != null && file.max != null && order.compare(file.min, file.max) <= 0);
    return new Bounds(
        bounded ? withValues.stream().map(Bounds::min).min(order).orElse(null) : null,
        bounded ? withValues.stream().map(Bounds::max).max(order).orElse(null) : null,
        files.stream().anyMatch(Bounds::mightHoldNull),
        !withValues.isEmpty(),
        files.stream().anyMatch(Bounds::mightHoldNan));
  }

  /** False only when the bounds rule out every value for which the comparison holds. */
  public boolean mightMatch(Type type, Filter.Operator operator, Object value) {
    if (!mightHoldValue) {
      return false;
    }
    // NaN is above every number, yet the bounds leave it out.
    if (mightHoldNan
        && type.kind().isFloat()
        && holds(operator, Double.isNaN(((Number) value).doubleValue()) ? 0 : 1)) {
      return true;
    }
    return switch (operator) {
      case LESS, LESS_OR_EQUAL -> min == null || holds(operator, Values.compare(type, min, value));
      case GREATER, GREATER_OR_EQUAL ->
          max == null || holds(operator, Values.compare(type, max, value));
      case EQUAL ->
          (min == null || Values.compare(type, min, value) <= 0)
              && (max == null || Values.compare(type, max, value) >= 0);
      case NOT_EQUAL ->
          min == null
              || max == null
              || Values.compare(type, min, value) != 0
              || Values.compare(type, max, value) != 0;
    };
  }

  /** Whether a comparison holds for two values that are in this order. */
  static boolean holds(Filter.Operator operator, int order) {
    return switch (operator) {
      case EQUAL -> order == 0;
      case NOT_EQUAL -> order != 0;
      case LESS -> order < 0;
      case LESS_OR_EQUAL -> order <= 0;
      case GREATER -> order > 0;
      case GREATER_OR_EQUAL -> order >= 0;
    };
  }

  /**
   * The text may date from when the column had a narrower type, so this holds under every reading
   * of it.
   */
  private static @Nullable Object bound(@Nullable String text, Type type, boolean upper) {
    // Blobs have two encodings that cannot be told apart. A bound without an offset is from before
    // the column had a zone.
    if (text == null
        || !ColumnStats.hasBounds(type)
        || type.kind() == TypeKind.BLOB
        || (type.kind().isZonedTimestamp() && !ENDS_IN_OFFSET.matcher(text).matches())) {
      return null;
    }
    try {
      if (!type.kind().isFloat()) {
        return ValueText.parse(type, text);
      }
      // The float32 that prints as 0.1 is not the float64 0.1, so step one float32 outwards.
      double printed = (Double) ValueText.parse(Type.FLOAT64, text);
      boolean halved = DuckSql.mightBeMisprinted(printed) && (printed < 0) == upper;
      float narrow = (float) (halved ? printed / 2 : printed);
      float outer = upper ? Math.nextUp(narrow) : Math.nextDown(narrow);
      if (Float.isNaN(outer)) {
        return null;
      }
      return type.kind() == TypeKind.FLOAT32 ? (Object) outer : (Object) (double) outer;
    } catch (LakeException notOfThisType) {
      return null;
    }
  }
}
