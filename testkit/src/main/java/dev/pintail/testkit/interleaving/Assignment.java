package dev.pintail.testkit.interleaving;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/** What an update does to a row: it sets a column to the operand, or adds that to it. */
public record Assignment(int column, boolean adds, @Nullable Integer operand) {
  public Row applyTo(Row row) {
    if (!adds) {
      return row.with(column, operand);
    }
    Integer old = row.get(column);
    return old == null ? row : row.with(column, old + requireNonNull(operand));
  }

  /** As SQL. */
  @Override
  public String toString() {
    String name = Row.columnName(column);
    return name + " = " + (adds ? name + " + " : "") + operand;
  }
}
