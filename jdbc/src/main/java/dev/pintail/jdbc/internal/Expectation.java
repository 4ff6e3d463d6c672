package dev.pintail.jdbc.internal;

import dev.pintail.model.Names;
import dev.pintail.sql.internal.grammar.ShellLexer;
import dev.pintail.sql.internal.syntax.ParsedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;

/** What a JDBC method needs from the last statement of its text. */
enum Expectation {
  ANYTHING,
  ROWS,
  COUNT;

  private static final List<Integer> COMMANDS_WITHOUT_ROWS =
      List.of(
          ShellLexer.CREATE,
          ShellLexer.DROP,
          ShellLexer.ALTER,
          ShellLexer.COMMENT,
          ShellLexer.TRUNCATE,
          ShellLexer.ATTACH,
          ShellLexer.DETACH,
          ShellLexer.USE,
          ShellLexer.SET,
          ShellLexer.RESET,
          ShellLexer.BEGIN,
          ShellLexer.START,
          ShellLexer.COMMIT,
          ShellLexer.END,
          ShellLexer.ROLLBACK,
          ShellLexer.ABORT,
          ShellLexer.PREPARE,
          ShellLexer.DEALLOCATE);
  private static final List<Integer> COMMANDS_WITH_A_COUNT =
      List.of(
          ShellLexer.INSERT,
          ShellLexer.UPDATE,
          ShellLexer.DELETE,
          ShellLexer.MERGE,
          ShellLexer.COPY);

  /** Refuses a mismatch that shows in the text, before anything is changed. */
  void check(List<ParsedStatement> script) throws SQLException {
    ParsedStatement last = script.isEmpty() ? null : script.get(script.size() - 1);
    if (this == ROWS && (last == null || surelyGivesNoRows(last))) {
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

  private static boolean surelyGivesNoRows(ParsedStatement statement) {
    if (statement.isQuery()) {
      return false;
    }
    // RETURNING, and COPY's RETURN_STATS and RETURN_FILES, put rows in the place of the count.
    return COMMANDS_WITHOUT_ROWS.stream().anyMatch(statement::startsWith)
        || (COMMANDS_WITH_A_COUNT.stream().anyMatch(statement::startsWith)
            && Stream.of("returning", "return_stats", "return_files")
                .noneMatch(Names.fold(statement.sql())::contains));
  }
}
