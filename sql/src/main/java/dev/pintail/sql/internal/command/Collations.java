package dev.pintail.sql.internal.command;

import static java.util.Objects.requireNonNull;

import dev.pintail.engine.query.Scope;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.Names;
import dev.pintail.sql.internal.grammar.ShellLexer;
import dev.pintail.sql.internal.syntax.Tokens;
import java.util.List;
import java.util.Set;
import org.antlr.v4.runtime.Token;

/** Finds a collation among a query's columns, which DuckDB shows only in a table's definition. */
final class Collations {
  private static final Set<String> BY_BYTES = Set.of("c", "binary", "posix");

  private Collations() {}

  /** A table without the collation would compare, group and sort its text in another way. */
  static void refuse(Scope scope, String query) {
    String table = scope.materialize(query + " LIMIT 0");
    String definition =
        "SELECT sql FROM system.main.duckdb_tables() WHERE database_name = 'temp' AND"
            + " 'temp.main.' || table_name = ?";
    refuseIn(requireNonNull(scope.connection().text(definition, table)));
  }

  /** The same for a table's definition, as DuckDB lists it. */
  static void refuseIn(String definition) {
    List<Token> tokens = Tokens.of(definition);
    for (int i = 2; i + 1 < tokens.size(); i++) {
      if (tokens.get(i).getType() == ShellLexer.COLLATE
          && Names.same(tokens.get(i - 1).getText(), "varchar")
          && !BY_BYTES.contains(Names.fold(Tokens.value(tokens.get(i + 1))))) {
        throw ErrorCode.UNSUPPORTED.error(
            "Column \"%s\" has a collation, which is not supported in a lake. To store the text"
                + " without one, select it with COLLATE C in CREATE TABLE ... AS.",
            Tokens.value(tokens.get(i - 2)));
      }
    }
  }
}
