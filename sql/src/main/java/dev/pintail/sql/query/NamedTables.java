package dev.pintail.sql.query;

import static java.util.stream.Collectors.joining;

import com.google.gson.JsonObject;
import dev.pintail.model.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * Lake tables whose bare names are given to a table function, as in {@code histogram(t, c)}. The
 * function looks a name up with {@code query_table}, which finds a common table expression of that
 * name.
 */
final class NamedTables {
  /** Their arguments are paths or numbers, or refer to the columns of another table. */
  private static final Set<String> NEVER_TAKE_TABLES =
      Set.of("range", "generate_series", "unnest", "glob");

  private NamedTables() {}

  /** The arguments of a call that are names of lake tables or views. */
  static List<String> of(JsonObject call, Surroundings around) {
    String function = Names.fold(Trees.text(call, "function_name"));
    if (function.isEmpty()
        || function.startsWith("read_")
        || NEVER_TAKE_TABLES.contains(function)) {
      return List.of();
    }
    List<String> names = new ArrayList<>();
    Trees.arguments(call).forEach(argument -> collect(argument, names));
    return names.stream()
        .map(Names::fold)
        .distinct()
        .filter(name -> !around.ctes().contains(name))
        .filter(name -> around.names().findRelation(List.of(name)).isPresent())
        .toList();
  }

  /** Puts the call in a subquery that defines the tables, and tells whether there were any. */
  static boolean provide(
      Rewrite rewrite, JsonObject reference, List<String> tables, Surroundings around) {
    if (tables.isEmpty()) {
      return false;
    }
    String with =
        tables.stream()
            .map(Names::quote)
            .map(
                table ->
                    "%s AS NOT MATERIALIZED (%s\n)"
                        .formatted(table, rewrite.template("FROM " + table, around)))
            .collect(joining(", ", "WITH ", " "));
    JsonObject query = rewrite.trees.parse("FROM f()").orElseThrow();
    JsonObject call = query.getAsJsonObject("from_table");
    call.add("function", reference.get("function"));
    call.add("with_ordinality", reference.get("with_ordinality"));
    String alias = Trees.text(reference, "alias");
    TableReferences.replace(
        reference,
        rewrite.placeholderFor(rewrite.fill(with + rewrite.trees.print(query), index -> null)),
        alias.isEmpty() ? Trees.text(call.getAsJsonObject("function"), "function_name") : alias);
    return true;
  }

  private static void collect(JsonObject argument, List<String> names) {
    List<String> parts = Trees.texts(argument, "column_names");
    if (parts.size() == 1) {
      names.add(parts.get(0));
    } else if (Trees.literalKind(argument).equals("STRING")) {
      names.add(Trees.literalText(argument));
    } else if (Trees.text(argument, "function_name").equals("list_value")) {
      Trees.arguments(argument).forEach(element -> collect(element, names));
    }
  }
}
