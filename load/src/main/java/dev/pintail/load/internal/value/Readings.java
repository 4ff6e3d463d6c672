package dev.pintail.load.internal.value;

import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The ways of reading a column, such as day first or month first, that its values have not ruled
 * out. A value that would rule out the last one is left to be reported when it is converted.
 */
public final class Readings<T> {
  private final Set<T> possible;

  /** The value that ruled one out last; empty if none has. */
  private String evidence = "";

  /** All are possible, unless the user has given one. */
  Readings(T[] all, @Nullable T given) {
    this.possible = new LinkedHashSet<>(given == null ? List.of(all) : List.of(given));
  }

  public Set<T> possible() {
    return possible;
  }

  /** A sentence for a message, after a space. */
  String evidence() {
    return evidence;
  }

  void narrow(Predicate<T> fits, String text, long line) {
    if (possible.size() > 1) {
      int fitting = 0;
      for (T reading : possible) {
        fitting += fits.test(reading) ? 1 : 0;
      }
      if (fitting > 0 && fitting < possible.size()) {
        possible.removeIf(fits.negate());
        evidence =
            " Line %s has %s, which is written another way.".formatted(line, Cells.show(text));
      }
    }
  }

  /** Adopts what the other columns of the file show, unless they disagree. */
  public static <T> void share(List<Readings<T>> columns, Predicate<Set<T>> believable) {
    if (columns.isEmpty()) {
      return;
    }
    Set<T> common = new HashSet<>(columns.get(0).possible);
    columns.forEach(column -> common.retainAll(column.possible));
    if (!common.isEmpty() && believable.test(common)) {
      columns.forEach(column -> column.possible.retainAll(common));
    }
  }
}
