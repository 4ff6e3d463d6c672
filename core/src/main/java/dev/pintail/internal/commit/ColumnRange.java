package dev.pintail.internal.commit;

import dev.pintail.internal.catalog.store.TableStatsStore.ColumnTotals;
import dev.pintail.internal.transaction.Retyping;
import dev.pintail.model.LakeException;
import dev.pintail.model.Type;
import dev.pintail.model.TypeKind;
import dev.pintail.model.file.ColumnStats;
import dev.pintail.model.file.GeometryBounds;
import dev.pintail.model.value.ValueText;
import dev.pintail.model.value.Values;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Widens what is known about one leaf column over a whole table. DuckDB answers queries from it, so
 * it is exact or unknown.
 */
final class ColumnRange {
  private static final int MAX_TEXT_BOUND = 256;

  /** Text is kept as it came, since two texts can mean one value. */
  private record Bound(Object value, String text) {}

  private final Type type;
  private boolean known = true;
  private @Nullable Boolean containsNull = false;
  private @Nullable Boolean containsNan;
  private @Nullable Bound min;
  private @Nullable Bound max;
  private @Nullable GeometryBounds box;

  /** The range of a column that has no rows. */
  ColumnRange(Type type) {
    this.type = type;
    this.containsNan = type.kind().isFloat() ? false : null;
    this.known = type.kind() != TypeKind.VARIANT;
  }

  /** The range that the catalog has stored, for a column whose type was then {@code storedType}. */
  static ColumnRange stored(ColumnTotals totals, Type storedType, Type type) {
    ColumnRange range = new ColumnRange(type);
    range.containsNull = totals.containsNull();
    range.containsNan =
        (storedType.kind().isFloat() || !type.kind().isFloat())
            ? totals.containsNan()
            : Boolean.FALSE;
    if (totals.min() != null || totals.max() != null) {
      range.addBounds(
          Retyping.bound(totals.min(), storedType, type),
          Retyping.bound(totals.max(), storedType, type));
    }
    if (totals.extra() != null) {
      range.addBox(totals.extra());
    }
    return range;
  }

  void addFile(ColumnStats stats) {
    Long nulls = stats.nullCount();
    containsNull = either(containsNull, nulls == null ? null : nulls > 0);
    boolean allNull = stats.min() == null && Objects.equals(stats.valueCount(), 0L);
    if (allNull) {
      return;
    }
    containsNan = type.kind().isFloat() ? either(containsNan, stats.containsNan()) : null;
    if (type.kind() == TypeKind.GEOMETRY) {
      addBox(stats.extra());
    } else {
      addBounds(stats.min(), stats.max());
    }
  }

  void addValue(@Nullable Object value) {
    if (value == null) {
      containsNull = true;
    } else if (type.kind().isFloat() && Double.isNaN(((Number) value).doubleValue())) {
      containsNan = true;
    } else if (!known || type.kind() == TypeKind.GEOMETRY) {
      known = false;
    } else if (comparesAsText()) {
      String text = ValueText.format(type, value);
      boolean cut = text.length() > MAX_TEXT_BOUND;
      addBounds(
          cut ? text.substring(0, text.offsetByCodePoints(0, MAX_TEXT_BOUND / 2)) : text,
          cut ? textAbove(text) : text);
    } else {
      if (min == null || Values.compare(type, value, min.value) < 0) {
        min = new Bound(value, ValueText.format(type, value));
      }
      if (max == null || Values.compare(type, value, max.value) > 0) {
        max = new Bound(value, ValueText.format(type, value));
      }
    }
  }

  /** Takes in another range of the same type. */
  void addRange(ColumnRange other) {
    known &= other.known;
    if (other.min != null && other.max != null) {
      addBounds(other.min.text, other.max.text);
    }
  }

  void forget() {
    known = false;
  }

  boolean hasBounds() {
    return known && min != null;
  }

  boolean mayHaveValues() {
    return !known || min != null;
  }

  /**
   * Moves each bound in to that of all the rows that are left. It never moves one out: DuckDB may
   * have made it exact for the current rows, and then answers from it.
   */
  void narrowTo(ColumnRange left) {
    known &= left.known;
    Type order = comparesAsText() ? Type.VARCHAR : type;
    if (min == null || left.min == null || Values.compare(order, left.min.value, min.value) > 0) {
      min = left.min;
    }
    if (max == null || left.max == null || Values.compare(order, left.max.value, max.value) < 0) {
      max = left.max;
    }
    known &= min == null || max == null || Values.compare(order, min.value, max.value) <= 0;
  }

  /** Null if nothing is known. DuckDB takes NULL bounds to mean that there are no values yet. */
  @Nullable ColumnTotals totals() {
    String lower = min == null ? null : min.text;
    String upper = max == null ? null : max.text;
    String extra = box == null ? null : box.format();
    return known ? new ColumnTotals(containsNull, containsNan, lower, upper, extra) : null;
  }

  private void addBounds(@Nullable String lower, @Nullable String upper) {
    if (lower == null || upper == null || lower.indexOf('\0') >= 0 || upper.indexOf('\0') >= 0) {
      known = false;
      return;
    }
    Type order = comparesAsText() ? Type.VARCHAR : type;
    try {
      Bound low = new Bound(ValueText.parse(order, lower), lower);
      Bound high = new Bound(ValueText.parse(order, upper), upper);
      min = min == null || Values.compare(order, low.value, min.value) < 0 ? low : min;
      max = max == null || Values.compare(order, high.value, max.value) > 0 ? high : max;
    } catch (LakeException notOfThisType) {
      known = false;
    }
  }

  private void addBox(@Nullable String json) {
    GeometryBounds more = json == null ? null : GeometryBounds.parse(json).orElse(null);
    known &= more != null;
    box = box == null || more == null ? more : box.union(more);
  }

  private boolean comparesAsText() {
    return type.kind() == TypeKind.VARCHAR
        || type.kind() == TypeKind.JSON
        || type.kind() == TypeKind.BLOB;
  }

  /** A short text that sorts after a long one. */
  private static @Nullable String textAbove(String text) {
    for (int i = MAX_TEXT_BOUND - 1; i >= 0; i--) {
      char c = text.charAt(i);
      if (c < Character.MIN_SURROGATE - 1) {
        return text.substring(0, i) + (char) (c + 1);
      }
    }
    return null;
  }

  private static @Nullable Boolean either(@Nullable Boolean left, @Nullable Boolean right) {
    if (Boolean.TRUE.equals(left) || Boolean.TRUE.equals(right)) {
      return true;
    }
    return (left == null || right == null) ? null : false;
  }
}
