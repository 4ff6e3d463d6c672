package dev.pintail.internal.value;

import dev.pintail.model.Field;
import dev.pintail.model.Type;
import java.util.List;
import java.util.Map;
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

  public String format(Type type, Object value) {
    StringBuilder out = new StringBuilder();
    append(out, type, value);
    return out.toString();
  }

  private void append(StringBuilder out, Type type, @Nullable Object value) {
    if (value == null) {
      out.append("NULL");
      return;
    }
    switch (type.kind()) {
      case LIST -> appendList(out, type, (List<?>) value);
      case MAP -> appendMap(out, type, (Map<?, ?>) value);
      case STRUCT -> appendStruct(out, type, (Map<?, ?>) value);
      default -> appendLeaf(out, ScalarText.format(type, value));
    }
  }

  private void appendList(StringBuilder out, Type type, List<?> elements) {
    out.append('[');
    String separator = "";
    for (Object element : elements) {
      append(out.append(separator), type.fieldType(0), element);
      separator = ", ";
    }
    out.append(']');
  }

  private void appendMap(StringBuilder out, Type type, Map<?, ?> entries) {
    out.append('{');
    String separator = "";
    for (Map.Entry<?, ?> entry : entries.entrySet()) {
      append(out.append(separator), type.fieldType(0), entry.getKey());
      append(out.append('='), type.fieldType(1), entry.getValue());
      separator = ", ";
    }
    out.append('}');
  }

  private void appendStruct(StringBuilder out, Type type, Map<?, ?> values) {
    out.append('{');
    String separator = "";
    for (Field field : type.fields()) {
      appendQuoted(out.append(separator), field.name());
      append(out.append(": "), field.type(), values.get(field.name()));
      separator = ", ";
    }
    out.append('}');
  }

  private void appendLeaf(StringBuilder out, String text) {
    if (needsQuotes(text)) {
      appendQuoted(out, text);
    } else {
      out.append(text);
    }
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

  private static void appendQuoted(StringBuilder out, String text) {
    out.append('\'');
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c == '\'' || c == '\\') {
        out.append('\\');
      }
      out.append(c);
    }
    out.append('\'');
  }
}
