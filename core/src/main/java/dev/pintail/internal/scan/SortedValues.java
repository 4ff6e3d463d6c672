package dev.pintail.internal.scan;

import dev.pintail.model.Filter;
import dev.pintail.model.Type;
import dev.pintail.model.value.Values;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/** The values of an IN, in the order of their type. */
record SortedValues(Type type, List<Object> values) {
  static SortedValues of(Type type, List<Object> given) {
    return new SortedValues(
        type, given.stream().map(value -> Values.coerce(type, value)).sorted(order(type)).toList());
  }

  static Comparator<Object> order(Type type) {
    return (one, other) -> Values.compare(type, one, other);
  }

  boolean contains(Object value) {
    return Collections.binarySearch(values, value, order(type)) >= 0;
  }

  /** False only when the bounds rule out every value. */
  boolean mightBeWithin(Bounds bounds) {
    Object min = bounds.min();
    int found = min == null ? 0 : Collections.binarySearch(values, min, order(type));
    // NaN comes last, and may be there whatever the bounds are.
    return mightEqual(bounds, found < 0 ? -found - 1 : found)
        || mightEqual(bounds, values.size() - 1);
  }

  private boolean mightEqual(Bounds bounds, int index) {
    return index >= 0
        && index < values.size()
        && bounds.mightMatch(type, Filter.Operator.EQUAL, values.get(index));
  }
}
