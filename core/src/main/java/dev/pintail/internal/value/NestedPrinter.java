package dev.pintail.internal.value;

import dev.pintail.model.Field;
import dev.pintail.model.Type;
import dev.pintail.model.TypeKind;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Writes lists, maps and structs as DuckDB does. */
public enum NestedPrinter {
  /** Leaves a backslash bare unless something else in the leaf calls for quotes. */
  DUCKDB_1(",:='\"()[]{}"),
  /** Also quotes for a backslash. Each version reads what the other writes. */
  DUCKDB_2(",:='\"()[]{}\\");

  private final String specialCharacters;

  NestedPrinter(String specialCharacters) {
    this.specialCharacters = specialCharacters;
  }

  public String format(Type type, @Nullable Object value) {
    if (value == null) {
      return "NULL";
    }
    if (!type.isNested()) {
      String text = ScalarText.format(type, value);
      return needsQuotes(text) ? quoted(text) : text;
    }
    StringJoiner parts = new StringJoiner(", ");
    if (type.kind() == TypeKind.LIST) {
      for (Object element : (List<?>) value) {
        parts.add(format(type.fieldType(0), element));
      }
      return "[" + parts + "]";
    }
    Map<?, ?> entries = (Map<?, ?>) value;
    if (type.kind() == TypeKind.MAP) {
      entries.forEach(
          (key, item) ->
              parts.add(format(type.fieldType(0), key) + "=" + format(type.fieldType(1), item)));
    } else {
      for (Field field : type.fields()) {
        parts.add(quoted(field.name()) + ": " + format(field.type(), entries.get(field.name())));
      }
    }
    return "{" + parts + "}";
  }

  private boolean needsQuotes(String text) {
    if (text.isEmpty()
        || text.equalsIgnoreCase("null")
        || TextCursor.isSpace(text.charAt(0))
        || TextCursor.isSpace(text.charAt(text.length() - 1))) {
      return true;
    }
    for (int i = 0; i < text.length(); i++) {
      if (specialCharacters.indexOf(text.charAt(i)) >= 0) {
        return true;
      }
    }
    return false;
  }

  private static String quoted(String text) {
    return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'";
  }
}
