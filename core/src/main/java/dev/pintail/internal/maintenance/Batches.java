package dev.pintail.internal.maintenance;

import java.util.ArrayList;
import java.util.List;
import java.util.function.ToLongFunction;

/** Cuts a list into the parts that are worked on together. */
final class Batches {
  private Batches() {}

  static <T> List<List<T>> of(List<T> items, int count) {
    return of(items, count, Long.MAX_VALUE, item -> 0);
  }

  /** A batch ends with the item that takes it to either limit. */
  static <T> List<List<T>> of(List<T> items, int count, long bytes, ToLongFunction<T> size) {
    List<List<T>> batches = new ArrayList<>();
    for (int start = 0, end = 0; start < items.size(); start = end) {
      long sum = 0;
      do {
        sum += size.applyAsLong(items.get(end++));
      } while (end < items.size() && end - start < count && sum < bytes);
      batches.add(items.subList(start, end));
    }
    return batches;
  }
}
