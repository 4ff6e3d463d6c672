package dev.pintail.cli.internal.command;

import java.util.Map;

/** A row that a command words itself: its values in text, by column. A NULL is left out. */
record Row(Map<String, String> values) {
  boolean has(String column) {
    return values.containsKey(column);
  }

  String text(String column) {
    return values.getOrDefault(column, "");
  }

  long number(String column) {
    return Long.parseLong(values.getOrDefault(column, "0"));
  }
}
