package dev.pintail.jdbc.internal;

import dev.pintail.sql.SqlStatement;
import java.sql.SQLException;
import java.util.List;

/** What a JDBC method needs from the last statement of its text. */
enum Expectation {
  ANYTHING,
  ROWS,
  COUNT;

  /** Refuses a mismatch that shows in the text, before anything is changed. */
  void check(List<SqlStatement> script) throws SQLException {
    SqlStatement last = script.isEmpty() ? null : script.get(script.size() - 1);
    if (this == ROWS && (last == null || last.surelyGivesNoRows())) {
      throw noRows("was not run");
    }
    if (this == COUNT && last != null && last.isQuery()) {
      throw SqlErrors.of(
          "07003",
          "The statement is a query, so it has no update count. Use executeQuery or execute.");
    }
  }

  static SQLException noRows(String outcome) {
    return SqlErrors.of(
        "07005",
        "The statement gives no rows, and %s. Use executeUpdate or execute.".formatted(outcome));
  }
}
