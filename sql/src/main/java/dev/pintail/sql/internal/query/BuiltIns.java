package dev.pintail.sql.internal.query;

import static java.util.Objects.requireNonNull;

import dev.pintail.model.ErrorCode;
import dev.pintail.model.Names;
import dev.pintail.model.Schema;
import dev.pintail.model.value.DuckSql;
import dev.pintail.sql.internal.grammar.ShellLexer;
import dev.pintail.sql.internal.grammar.ShellParser;
import dev.pintail.sql.internal.session.SessionState;
import dev.pintail.sql.internal.syntax.ParsedStatement;
import dev.pintail.sql.internal.syntax.Script;
import dev.pintail.sql.internal.syntax.Tokens;
import java.util.List;

/**
 * Keeps the meaning of the functions and types that our own SQL names, where {@link EngineMacros}
 * cannot.
 */
final class BuiltIns {
  private static final String FIRST = "system.main,";

  /** DuckDB defends the names of its other types itself. */
  private static final String JSON = "json";

  private BuiltIns() {}

  static void protect(SessionState state, ParsedStatement statement) {
    if (statement.startsWith(ShellLexer.CREATE) && statement.command().isEmpty()) {
      refuseTypeNamedJson(statement);
    }
    if (!state.shared.engineObjects.hidingBuiltIns.isEmpty()) {
      String path =
          requireNonNull(state.engine.text("SELECT system.main.current_setting('search_path')"));
      String own =
          path.isEmpty()
              ? "memory.main"
              : comesFirst(path) ? path.substring(path.indexOf(',') + 1) : path;
      boolean wanted = areHidden(state) && mayReadLake(statement);
      if (wanted != comesFirst(path)) {
        state.engine.execute("SET search_path = " + DuckSql.literal(wanted ? FIRST + own : own));
      }
    }
  }

  /**
   * Whether the session searches a schema in which a macro has a built-in's very name. DuckDB then
   * searches its built-ins first, and the user's calls are pointed at the macro.
   */
  static boolean areHidden(SessionState state) {
    return state.shared.engineObjects.hidingBuiltIns.stream()
        .anyMatch(
            hiding ->
                state.searchPath.stream()
                    .anyMatch(on -> Names.same(on.database(), hiding.database())));
  }

  private static boolean comesFirst(String path) {
    return Script.nameList(path).stream().limit(1).anyMatch(List.of("system", Schema.MAIN)::equals);
  }

  /**
   * Other statements may create something, which DuckDB does in the first schema that it searches.
   */
  private static boolean mayReadLake(ParsedStatement statement) {
    ShellParser.CommandContext command = statement.command().orElse(null);
    return statement.runsItsQueries()
        || command instanceof ShellParser.SetVariableContext
        || (command instanceof ShellParser.CheckpointContext checkpoint
            && checkpoint.identifier() != null)
        || statement.startsWith(
            ShellLexer.TRUNCATE, ShellLexer.CALL, ShellLexer.EXECUTE, ShellLexer.ALTER);
  }

  private static void refuseTypeNamedJson(ParsedStatement statement) {
    String name =
        Tokens.beginning(Tokens.of(statement.sql()), ShellParser::typeDefinition)
            .map(type -> Tokens.value(type.qualifiedName().getStop()))
            .orElse("");
    if (Names.same(name, JSON)) {
      throw ErrorCode.ALREADY_EXISTS.error("Type \"JSON\" already exists, as a built-in type.");
    }
  }
}
