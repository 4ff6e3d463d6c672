package dev.pintail.sql.query;

import static java.util.stream.Collectors.joining;

import dev.pintail.model.DuckSql;
import dev.pintail.model.Names;
import dev.pintail.model.Schema;
import dev.pintail.sql.grammar.ShellLexer;
import dev.pintail.sql.grammar.ShellParser;
import dev.pintail.sql.session.Place;
import dev.pintail.sql.syntax.Script;
import dev.pintail.sql.syntax.Tokens;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Macros that DuckDB holds and whose bodies read lakes. DuckDB cannot bind such a body, so it gets
 * a stand-in that quotes the user's statement, and so still looks after scope, DROP and rollback.
 */
public final class EngineMacros {
  private static final String NOTICE = "Only Pintail can run this macro, which reads a lake: ";

  private EngineMacros() {}

  /** The statement that creates the stand-in; empty if the macro needs none. */
  public static Optional<String> standIn(
      Rewrite rewrite, Place place, ShellParser.CreateMacroContext command) {
    Surroundings inside = Surroundings.of(rewrite.state).withinMacro(place);
    if (command.overload().stream().allMatch(overload -> isUnchanged(rewrite, overload, inside))) {
      return Optional.empty();
    }
    // Has DuckDB check the parameters and bodies now.
    copy(rewrite, command, inside);
    rewrite.state.shared.macrosOverLakes.add(Names.fold(name(command)));
    return Optional.of(
        "%s() AS %serror(%s)"
            .formatted(
                Tokens.text(command.getStart(), command.qualifiedName().getStop()),
                returnsTable(command) ? "TABLE SELECT " : "",
                DuckSql.literal(NOTICE + Tokens.text(command))));
  }

  /** The name of a temporary copy that works, if the path names a stand-in. */
  static Optional<String> find(
      Rewrite rewrite, List<String> path, boolean returnsTable, Surroundings around) {
    String name = Names.fold(path.get(path.size() - 1));
    if (!rewrite.state.shared.macrosOverLakes.contains(name)) {
      return Optional.empty();
    }
    Map<Place, String> bodies = new HashMap<>();
    rewrite.state.engine.forEachRow(
        """
        SELECT database_name, schema_name, macro_definition FROM system.main.duckdb_functions()
        WHERE lower(function_name) = lower($1) AND function_type = $2
        """,
        row ->
            bodies.put(
                new Place(Names.fold(row.getString(1)), Names.fold(row.getString(2))),
                row.getString(3)),
        name,
        returnsTable ? "table_macro" : "macro");
    List<Place> places = new ArrayList<>(around.names().places(path));
    if (path.size() == 1) {
      places.add(0, new Place("temp", Schema.MAIN));
    }
    for (Place place : places) {
      String body = bodies.get(new Place(Names.fold(place.database()), Names.fold(place.schema())));
      if (body != null) {
        return quotedStatement(body)
            .map(command -> copy(rewrite, command, around.withinMacro(place)));
      }
    }
    return Optional.empty();
  }

  /** The user's statement, if the text is that of a stand-in. */
  public static Optional<ShellParser.CreateMacroContext> quotedStatement(String body) {
    return Tokens.of(body).stream()
        .filter(token -> token.getType() == ShellLexer.STRING)
        .map(Tokens::value)
        .filter(text -> text.startsWith(NOTICE))
        .findFirst()
        .flatMap(text -> Script.single(text.substring(NOTICE.length())).command())
        .filter(ShellParser.CreateMacroContext.class::isInstance)
        .map(ShellParser.CreateMacroContext.class::cast);
  }

  private static String copy(
      Rewrite rewrite, ShellParser.CreateMacroContext command, Surroundings inside) {
    String definition =
        command.overload().stream()
            .map(
                overload ->
                    "%s %s(%s\n)"
                        .formatted(
                            Tokens.text(overload.getStart(), overload.AS().getSymbol()),
                            overload.TABLE() == null ? "" : "TABLE ",
                            rewritten(rewrite, overload, inside)))
            .collect(joining(", "));
    return rewrite.scope.macro(name(command), definition, returnsTable(command));
  }

  private static boolean isUnchanged(
      Rewrite rewrite, ShellParser.OverloadContext overload, Surroundings inside) {
    String query =
        overload.TABLE() == null
            ? "SELECT " + Tokens.text(overload.item())
            : Tokens.text(overload.tableBody());
    return rewrite.nested(rewrite.purpose).query(query, inside).equals(query);
  }

  private static String rewritten(
      Rewrite rewrite, ShellParser.OverloadContext overload, Surroundings inside) {
    Rewrite nested = rewrite.nested(rewrite.purpose);
    return overload.TABLE() == null
        ? nested.expression(Tokens.text(overload.item()), inside)
        : nested.query(Tokens.text(overload.tableBody()), inside);
  }

  private static boolean returnsTable(ShellParser.CreateMacroContext command) {
    return command.overload(0).TABLE() != null;
  }

  private static String name(ShellParser.CreateMacroContext command) {
    List<String> path = Tokens.names(command.qualifiedName());
    return path.get(path.size() - 1);
  }
}
