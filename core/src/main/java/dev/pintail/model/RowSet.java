package dev.pintail.model;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A small table of values in memory. */
public record RowSet(List<Field> fields, List<List<@Nullable Object>> rows) {
  /**
   * Fields from a list such as {@code "id:int64 name tags:varchar[]"}, in which VARCHAR goes
   * without saying, and then some more.
   */
  public static List<Field> fields(String list, Field... more) {
    List<Field> fields = new ArrayList<>();
    for (String field : list.split(" ", -1)) {
      String[] parts = field.split(":", -1);
      fields.add(new Field(parts[0], parts.length == 1 ? Type.VARCHAR : type(parts[1])));
    }
    return Stream.concat(fields.stream(), Arrays.stream(more)).toList();
  }

  private static Type type(String name) {
    return name.endsWith("[]")
        ? Type.list(type(name.substring(0, name.length() - 2)))
        : Type.fromFormatName(name, List.of()).orElseThrow();
  }

  public static List<@Nullable Object> row(@Nullable Object... values) {
    return Arrays.asList(values);
  }

  /** The value of a struct with these fields. */
  public static Map<String, @Nullable Object> struct(
      List<Field> fields, @Nullable Object... values) {
    Map<String, @Nullable Object> struct = new LinkedHashMap<>();
    fields.forEach(field -> struct.put(field.name(), values[struct.size()]));
    return struct;
  }
}
