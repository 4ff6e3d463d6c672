package dev.pintail.sql.internal.query;

import static java.util.stream.Collectors.joining;

import com.google.gson.JsonObject;
import dev.pintail.model.Names;
import dev.pintail.model.Type;
import java.util.List;
import java.util.Optional;

/**
 * The functions that take a query, or the names of tables, as text. Each method gives a template,
 * or nothing if DuckDB can run the call or will refuse it.
 */
final class TextQueries {
  private TextQueries() {}

  /** {@code query(sql)}. */
  static Optional<String> query(Rewrite rewrite, List<JsonObject> arguments, Surroundings around) {
    return text(rewrite, arguments, around).flatMap(query -> ifRewritten(rewrite, query, around));
  }

  /** {@code json_execute_serialized_sql(json)}. */
  static Optional<String> serialized(
      Rewrite rewrite, List<JsonObject> arguments, Surroundings around) {
    return arguments.size() != 1
        ? Optional.empty()
        : value(rewrite, arguments.get(0), Type.VARCHAR, around)
            .map(json -> rewrite.state.engine.call("json_deserialize_sql", (String) json))
            .flatMap(query -> ifRewritten(rewrite, query, around));
  }

  /** {@code query_table(name)} and {@code query_table(names, by_name)}. */
  static Optional<String> tables(Rewrite rewrite, List<JsonObject> arguments, Surroundings around) {
    if (arguments.isEmpty() || arguments.size() > 2) {
      return Optional.empty();
    }
    List<?> names =
        text(rewrite, arguments.subList(0, 1), around)
            .<List<?>>map(List::of)
            .or(
                () ->
                    ofType(rewrite, arguments.get(0), Type.list(Type.VARCHAR), around)
                        .map(list -> (List<?>) list))
            .orElse(List.of());
    Optional<Object> byName =
        arguments.size() == 1
            ? Optional.of(false)
            : value(rewrite, arguments.get(1), Type.BOOLEAN, around);
    if (names.isEmpty() || byName.isEmpty() || !names.stream().allMatch(String.class::isInstance)) {
      return Optional.empty();
    }
    return ifRewritten(
        rewrite,
        names.stream()
            .map(name -> "FROM " + quoted((String) name))
            .collect(joining(byName.get().equals(true) ? " UNION ALL BY NAME " : " UNION ALL ")),
        around);
  }

  /** The value of a call's only argument, if that is text. */
  static Optional<String> text(Rewrite rewrite, List<JsonObject> arguments, Surroundings around) {
    return arguments.size() != 1
        ? Optional.empty()
        : ofType(rewrite, arguments.get(0), Type.VARCHAR, around)
            .map(String.class::cast)
            .filter(text -> !text.isBlank());
  }

  /** The parts of a dotted name. DuckDB takes an unclosed quote for a letter, or refuses it. */
  static List<String> path(String name) {
    return name.chars().filter(c -> c == '"').count() % 2 == 0 && !name.isEmpty()
        ? Names.unquoteAll(name, '.')
        : List.of(name);
  }

  static String quoted(String name) {
    return path(name).stream().map(Names::quote).collect(joining("."));
  }

  static Optional<String> ifRewritten(Rewrite rewrite, String query, Surroundings around) {
    // The text can call the function again with itself.
    return Optional.of(rewrite.expanding(query, "query", () -> rewrite.template(query, around)))
        .filter(template -> !template.equals(query));
  }

  private static Optional<Object> ofType(
      Rewrite rewrite, JsonObject expression, Type type, Surroundings around) {
    return argument(rewrite, expression, around)
        .filter(argument -> argument.hasType(type))
        .map(argument -> argument.as(type));
  }

  private static Optional<Object> value(
      Rewrite rewrite, JsonObject expression, Type type, Surroundings around) {
    return argument(rewrite, expression, around).map(argument -> argument.as(type));
  }

  private static Optional<ExpressionArgument> argument(
      Rewrite rewrite, JsonObject expression, Surroundings around) {
    try {
      return Optional.of(ExpressionArgument.of(rewrite, expression, around));
    } catch (MacroCall.Unbound checkedOnly) {
      return Optional.empty();
    }
  }
}
