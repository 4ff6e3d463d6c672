package dev.pintail.model;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A small table of values in memory. */
public record RowSet(List<Field> fields, List<List<@Nullable Object>> rows) {
  public static List<@Nullable Object> row(@Nullable Object... values) {
    return Arrays.asList(values);
  }
}
