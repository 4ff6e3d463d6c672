package dev.pintail.model;

import dev.pintail.model.value.ValueText;
import dev.pintail.model.value.Values;
import org.jspecify.annotations.Nullable;

/**
 * A column to create.
 *
 * @param initialDefault the text form of the value that rows stored before the column will have
 */
public record ColumnSpec(
    String name,
    Type type,
    boolean nullable,
    @Nullable String initialDefault,
    @Nullable ColumnDefault defaultValue) {
  public static ColumnSpec of(String name, Type type) {
    return new ColumnSpec(name, type, true, null, null);
  }

  public ColumnSpec notNull() {
    return new ColumnSpec(name, type, false, initialDefault, defaultValue);
  }

  /** Gives the value to the rows that exist, and to new rows that leave the column out. */
  public ColumnSpec withDefault(Object value) {
    String text = ValueText.format(type, Values.coerce(type, value));
    return new ColumnSpec(name, type, nullable, text, ColumnDefault.literal(text));
  }
}
