package dev.pintail.sql.internal.query;

import com.google.gson.JsonObject;
import dev.pintail.engine.query.Scope;
import dev.pintail.model.Names;
import dev.pintail.model.value.DuckSql;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * DuckDB's own table macros that take a table's name, as in {@code histogram(t, c)}. They look it
 * up with {@code query_table}, which finds a common table expression too.
 */
final class NamedTables {
  private static final Set<String> FUNCTIONS = Set.of("histogram", "histogram_values");
  private static final String TABLE = Scope.PREFIX + "table";

  private NamedTables() {}

  /**
   * The template that reads the call's table, if DuckDB cannot. The call then names {@link #TABLE}.
   */
  static Optional<String> of(Rewrite rewrite, JsonObject call, Surroundings around) {
    List<JsonObject> arguments = Trees.objects(call, "arguments");
    if (!FUNCTIONS.contains(Names.fold(Trees.text(call, "function_name"))) || arguments.isEmpty()) {
      return Optional.empty();
    }
    JsonObject source =
        arguments.stream()
            .filter(argument -> Names.same(Trees.text(argument, "name"), "source"))
            .findFirst()
            .orElse(arguments.get(0))
            .getAsJsonObject("expression");
    Optional<String> template = TextQueries.tables(rewrite, List.of(source), around);
    template.ifPresent(found -> rewrite.trees.replace(source, DuckSql.literal(TABLE)));
    return template;
  }

  /** Puts the call in a subquery that defines the table. */
  static void provide(Rewrite rewrite, JsonObject reference, String template) {
    JsonObject query =
        rewrite
            .trees
            .parse("WITH %s AS NOT MATERIALIZED (FROM t) FROM f()".formatted(TABLE))
            .orElseThrow();
    TableReferences.replace(
        Trees.find(query, node -> node.has("table_name")).get(0),
        rewrite.placeholderFor(template),
        "");
    query.getAsJsonObject("from_table").add("function", reference.get("function"));
    TableReferences.replace(
        reference,
        rewrite.placeholderForPart(rewrite.trees.print(query)),
        Trees.text(reference, "alias"));
  }
}
