package dev.pintail.model.file;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** A set of row ids, as ranges that are in order and do not touch. */
public record RowIds(List<Range> ranges) {
  public static final RowIds NONE = new RowIds(List.of());

  /** From {@code first} up to, but without, {@code end}. */
  public record Range(long first, long end) {}

  public RowIds {
    List<Range> joined = new ArrayList<>();
    for (Range range : ranges.stream().sorted(Comparator.comparingLong(Range::first)).toList()) {
      Range last = joined.isEmpty() ? null : joined.get(joined.size() - 1);
      if (last != null && range.first <= last.end) {
        joined.set(joined.size() - 1, new Range(last.first, Math.max(last.end, range.end)));
      } else if (range.first < range.end) {
        joined.add(range);
      }
    }
    ranges = List.copyOf(joined);
  }

  public static RowIds between(long first, long end) {
    return new RowIds(List.of(new Range(first, end)));
  }

  public boolean isEmpty() {
    return ranges.isEmpty();
  }

  public long count() {
    return ranges.stream().mapToLong(range -> range.end - range.first).sum();
  }

  public RowIds plus(RowIds others) {
    return new RowIds(Stream.concat(ranges.stream(), others.ranges.stream()).toList());
  }

  /** Those from {@code first} up to, but without, {@code end}. */
  public RowIds within(long first, long end) {
    return new RowIds(
        ranges.stream()
            .map(range -> new Range(Math.max(first, range.first), Math.min(end, range.end)))
            .toList());
  }

  /** Those that were handed out by commits before the open transaction. */
  public RowIds committed() {
    return within(0, InternalColumns.FIRST_PROVISIONAL_ROW_ID);
  }

  public RowIds provisional() {
    return within(InternalColumns.FIRST_PROVISIONAL_ROW_ID, Long.MAX_VALUE);
  }

  public boolean containsAll(RowIds others) {
    return plus(others).equals(this);
  }
}
