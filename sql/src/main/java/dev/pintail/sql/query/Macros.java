package dev.pintail.sql.query;

import static java.util.stream.Collectors.joining;

import com.google.gson.JsonObject;
import dev.pintail.model.Definitions;
import dev.pintail.model.DuckSql;
import dev.pintail.model.Macro;
import dev.pintail.model.Names;
import dev.pintail.model.Type;
import dev.pintail.model.TypeKind;
import dev.pintail.sql.session.LakeName;
import dev.pintail.sql.session.Place;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Runs a lake's macros as temporary macros of DuckDB's, which then chooses the overload and binds
 * the arguments.
 */
public final class Macros {
  private Macros() {}

  /** Points a call at a temporary copy of the lake's macro, if it names one. */
  static boolean rewriteCall(
      Rewrite rewrite, JsonObject call, Surroundings around, boolean returnsTable) {
    if (Trees.text(call, "is_operator").equals("true")) {
      return false;
    }
    List<String> path = Trees.path(call);
    List<String> receiver = List.of();
    Optional<LakeName> found = around.names().findMacro(path, returnsTable);
    if (found.isEmpty()
        && path.size() > 1
        && !returnsTable
        && around.names().findQualifier(path).isEmpty()
        && !Set.of("system", "pg_catalog", "temp").contains(Names.fold(path.get(0)))) {
      // x.f(y) may also mean f(x, y).
      receiver = path.subList(0, path.size() - 1);
      found = around.names().findMacro(path.subList(path.size() - 1, path.size()), false);
    }
    if (found.isEmpty()) {
      Optional<String> copy = EngineMacros.find(rewrite, path, returnsTable, around);
      copy.ifPresent(name -> Trees.setPath(call, List.of(name)));
      return copy.isPresent();
    }
    LakeName name = found.get();
    Definitions definitions = around.readers().apply(name.attachment()).definitions();
    Macro macro =
        definitions
            .findMacro(
                definitions.schema(name.name().schema()).id(), name.name().name(), returnsTable)
            .orElseThrow();
    Trees.setPath(
        call,
        Stream.concat(
                receiver.stream(),
                Stream.of(copy(rewrite, macro, around.withinMacro(name.place()))))
            .toList());
    return true;
  }

  /** Has DuckDB check a new macro's parameters, overloads and bodies. */
  public static void check(Rewrite rewrite, Place place, Macro macro) {
    copy(rewrite, macro, Surroundings.of(rewrite.state).withinMacro(place));
  }

  private static String copy(Rewrite rewrite, Macro macro, Surroundings inside) {
    String definition =
        definition(
            macro,
            body ->
                macro.returnsTable()
                    ? rewrite.nested(rewrite.purpose).query(body, inside)
                    : rewrite.nested(rewrite.purpose).expression(body, inside));
    return rewrite.scope.macro(macro.name(), definition, macro.returnsTable());
  }

  /** What follows the name in CREATE MACRO. */
  public static String definition(Macro macro, UnaryOperator<String> prepareBody) {
    return macro.overloads().stream()
        .map(
            overload ->
                overload.parameters().stream()
                        .map(Macros::parameter)
                        .collect(joining(", ", "(", ")"))
                    + (macro.returnsTable() ? " AS TABLE (" : " AS (")
                    + prepareBody.apply(overload.sql())
                    + "\n)")
        .collect(joining(", "));
  }

  private static String parameter(Macro.Parameter parameter) {
    String declared =
        Names.quote(parameter.name())
            + (parameter.type() == null ? "" : " " + parameter.type().sql());
    Macro.Default fallback = parameter.defaultValue();
    if (fallback == null) {
      return declared;
    }
    Type type = fallback.type();
    return declared
        + " := "
        + (type == null || type.kind() == TypeKind.NULL
            ? "NULL"
            : type.equals(Type.VARCHAR)
                ? DuckSql.literal(fallback.text())
                : DuckSql.cast(DuckSql.literal(fallback.text()), type));
  }
}
