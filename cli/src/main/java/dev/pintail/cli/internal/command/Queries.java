package dev.pintail.cli.internal.command;

import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.sql.internal.query.Rewrite;
import dev.pintail.sql.internal.session.Result;
import dev.pintail.sql.internal.syntax.Script;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Runs SQL whose result a command words itself. */
final class Queries {
  private Queries() {}

  /** Each row as its values in text, by the names of their columns. A NULL is left out. */
  static List<Map<String, String>> rows(Context context, String sql) {
    String own = Script.single(sql).isQuery() ? Rewrite.own(sql) : sql;
    try (Result result = context.workspace().call(session -> session.execute(own))) {
      ResultSet rows = result.rows().orElseThrow();
      List<Map<String, String>> all = new ArrayList<>();
      while (rows.next()) {
        Map<String, String> row = new HashMap<>();
        for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
          String value = rows.getString(i);
          row.compute(rows.getMetaData().getColumnLabel(i), (name, none) -> value);
        }
        all.add(row);
      }
      return all;
    } catch (SQLException e) {
      throw new LakeException(ErrorCode.INTERNAL, "Cannot read the result: " + e.getMessage(), e);
    }
  }

  static String text(Map<String, String> row, String column) {
    return row.getOrDefault(column, "");
  }

  static long number(Map<String, String> row, String column) {
    return Long.parseLong(row.getOrDefault(column, "0"));
  }
}
