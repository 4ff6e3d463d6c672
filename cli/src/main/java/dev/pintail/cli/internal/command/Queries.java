package dev.pintail.cli.internal.command;

import dev.pintail.engine.Cursor;
import dev.pintail.sql.internal.session.Result;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Runs SQL whose result a command words itself. */
final class Queries {
  private Queries() {}

  /** Each row as its values in text, by the names of their columns. A NULL is left out. */
  static List<Map<String, String>> rows(Context context, String sql) {
    try (Result result = context.workspace().call(session -> session.executeOwn(sql, List.of()))) {
      Cursor rows = result.rows().orElseThrow();
      List<Map<String, String>> all = new ArrayList<>();
      while (rows.next()) {
        Map<String, String> row = new HashMap<>();
        for (int i = 0; i < rows.columns().size(); i++) {
          String value = rows.getText(i);
          row.compute(rows.columns().get(i).name(), (name, none) -> value);
        }
        all.add(row);
      }
      return all;
    }
  }

  static String text(Map<String, String> row, String column) {
    return row.getOrDefault(column, "");
  }

  static long number(Map<String, String> row, String column) {
    return Long.parseLong(row.getOrDefault(column, "0"));
  }
}
