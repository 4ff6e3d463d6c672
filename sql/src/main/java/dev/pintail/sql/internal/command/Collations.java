package dev.pintail.sql.internal.command;

import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.model.Names;
import dev.pintail.sql.internal.grammar.ShellLexer;
import dev.pintail.sql.internal.syntax.Tokens;
import java.util.List;
import java.util.Set;
import org.antlr.v4.runtime.Token;

/** Finds a collation among a query's columns, which DuckDB shows only in a table's definition. */
record Collations(Execution execution) {
  private static final Set<String> BY_BYTES = Set.of("c", "binary", "posix");

  /** A table without the collation would compare, group and sort its text in another way. */
  void refuse(String query) {
    List<String> others = collatedTables();
    if (others.isEmpty() && !Names.fold(query).contains("collate")) {
      return;
    }
    execution.scope().materialize(query + " LIMIT 0");
    collatedTables().stream()
        .filter(table -> !others.contains(table))
        .forEach(Collations::refuseIn);
  }

  /** The same for a table's definition, as DuckDB lists it. */
  static void refuseIn(String definition) {
    List<Token> tokens = Tokens.of(definition);
    for (int i = 2; i + 1 < tokens.size(); i++) {
      if (tokens.get(i).getType() == ShellLexer.COLLATE
          && Names.same(tokens.get(i - 1).getText(), "varchar")
          && !BY_BYTES.contains(Names.fold(Tokens.value(tokens.get(i + 1))))) {
        throw new LakeException(
            ErrorCode.UNSUPPORTED,
            ("Column \"%s\" has a collation, which is not supported in a lake. To store the text"
                    + " without one, select it with COLLATE C in CREATE TABLE ... AS.")
                .formatted(Tokens.value(tokens.get(i - 2))));
      }
    }
  }

  private List<String> collatedTables() {
    return execution
        .engine()
        .query(
            "SELECT sql FROM system.main.duckdb_tables() WHERE contains(sql, ' COLLATE ')",
            row -> row.getString(1));
  }
}
