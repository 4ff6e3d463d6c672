package dev.pintail.model.value;

import dev.pintail.internal.value.DeferredValues;
import java.util.Collection;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Estimates the bytes that values take in memory. */
public final class ValueSizes {
  private static final int OBJECT = 24;

  private ValueSizes() {}

  /** The size of one of the classes that {@link Values} lists, or of a row of them. */
  public static long of(@Nullable Object value) {
    if (value == null) {
      return 4;
    } else if (value instanceof Number) {
      // The commonest kind comes before the tests for interfaces, which are slow when they fail.
      return OBJECT;
    } else if (value instanceof String text) {
      return 2L * OBJECT + text.length();
    } else if (value instanceof byte[] bytes) {
      return OBJECT + (long) bytes.length;
    } else if (value instanceof DeferredValues deferred) {
      return deferred.bytes();
    } else if (value instanceof Collection<?> elements) {
      long bytes = 2L * OBJECT;
      for (Object element : elements) {
        bytes += of(element);
      }
      return bytes;
    } else if (value instanceof Map<?, ?> entries) {
      return of(entries.keySet()) + of(entries.values());
    }
    return OBJECT;
  }
}
