package dev.pintail.testkit.interleaving;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The values of a row. NULLs at the end are left out, so a new column changes no row.
 *
 * @param cells in the order of {@link #columnName}
 */
public record Row(List<@Nullable Integer> cells) {
  /** Belongs to one row for good. */
  public static final int ID = 0;

  /** What upserts go by. Appends may repeat it. */
  public static final int KEY = 1;

  /** What a table is partitioned by. */
  public static final int GROUP = 2;

  /** The only one of a new table's columns that may hold NULL. */
  public static final int VALUE = 3;

  public static final List<String> FIRST_COLUMNS = List.of("id", "k", "g", "v");

  public Row {
    int width = cells.size();
    while (cells.get(width - 1) == null) {
      width--;
    }
    cells = new ArrayList<>(cells.subList(0, width));
  }

  public static String columnName(int column) {
    return column < FIRST_COLUMNS.size() ? FIRST_COLUMNS.get(column) : "c" + column;
  }

  public int id() {
    return requireNonNull(get(ID));
  }

  public int key() {
    return requireNonNull(get(KEY));
  }

  public @Nullable Integer get(int column) {
    return column < cells.size() ? cells.get(column) : null;
  }

  public Row with(int column, @Nullable Integer value) {
    List<@Nullable Integer> changed = padded(Math.max(cells.size(), column + 1));
    changed.set(column, value);
    return new Row(changed);
  }

  public List<@Nullable Integer> padded(int width) {
    List<@Nullable Integer> all = new ArrayList<>(cells);
    while (all.size() < width) {
      all.add(null);
    }
    return all;
  }

  @Override
  public String toString() {
    return cells.stream().map(String::valueOf).collect(joining(", ", "(", ")"));
  }
}
