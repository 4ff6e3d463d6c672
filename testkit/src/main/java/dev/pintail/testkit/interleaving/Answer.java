package dev.pintail.testkit.interleaving;

import java.util.Comparator;
import java.util.List;
import java.util.Set;

/**
 * What a statement gave.
 *
 * @param count how many rows it has inserted, updated or deleted
 * @param places those of the rows that it has deleted or updated, or of what it has moved
 */
public record Answer(List<Row> rows, long count, Set<Place> places) {
  static final Answer NONE = changed(0);

  public Answer {
    rows = rows.stream().sorted(Comparator.comparingInt(Row::id)).toList();
  }

  public static Answer found(List<Row> rows) {
    return new Answer(rows, 0, Set.of());
  }

  public static Answer changed(long count) {
    return changed(count, Set.of());
  }

  public static Answer changed(long count, Set<Place> places) {
    return new Answer(List.of(), count, places);
  }

  boolean agreesWith(Answer other) {
    return rows.equals(other.rows) && count == other.count;
  }

  @Override
  public String toString() {
    return rows.isEmpty() ? count + " rows" : rows.toString();
  }
}
