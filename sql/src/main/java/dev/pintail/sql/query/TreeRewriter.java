package dev.pintail.sql.query;

import static java.util.Objects.requireNonNullElse;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import dev.pintail.sql.syntax.ParsedStatement;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Walks one syntax tree, keeping track of which names are in reach, and rewrites what concerns a
 * lake.
 */
final class TreeRewriter {
  private final Rewrite rewrite;
  private int changes;

  TreeRewriter(Rewrite rewrite) {
    this.rewrite = rewrite;
  }

  boolean changed() {
    return changes > 0;
  }

  void walk(JsonElement element, Surroundings around) {
    if (element instanceof JsonArray array) {
      array.forEach(child -> walk(child, around));
    } else if (element instanceof JsonObject node) {
      if (node.has("class")) {
        expression(node, around);
      } else if (node.has("cte_map")) {
        query(node, around);
      } else {
        other(node, around);
      }
    }
  }

  private void query(JsonObject node, Surroundings outer) {
    Surroundings around = outer;
    for (JsonObject cte : Trees.objects(node.getAsJsonObject("cte_map"), "map")) {
      walk(cte.get("value"), around);
      around = around.withCte(Trees.text(cte, "key"));
    }
    around = around.withFrom(new FromClause(node, around.from()));
    rewrite.filters |=
        Stream.of("where_clause", "having").anyMatch(key -> node.get(key) instanceof JsonObject);
    rewrite.groups |=
        !Trees.lacks(node, "group_expressions")
            || Trees.text(node, "aggregate_handling").equals("FORCE_AGGREGATES")
            || Trees.hasModifier(node, "DISTINCT_MODIFIER");
    // The other clauses refer to what FROM has.
    walk(requireNonNullElse(node.get("from_table"), JsonNull.INSTANCE), around);
    for (Map.Entry<String, JsonElement> clause : node.entrySet()) {
      switch (clause.getKey()) {
        case "cte_map", "from_table" -> {}
        case "select_list" -> selectList(node, around);
        // ORDER BY ALL is a star too, but one over the select list.
        case "modifiers" ->
            walk(
                clause.getValue(),
                around.withFrom(new FromClause(new JsonObject(), around.from())));
        case "right" ->
            walk(
                clause.getValue(),
                node.has("cte_name") ? around.withCte(Trees.text(node, "cte_name")) : around);
        default -> walk(clause.getValue(), around);
      }
    }
    RowCounts.rewrite(rewrite, node);
  }

  /** A column without an alias is named after its text, which must stay the user's. */
  private void selectList(JsonObject node, Surroundings around) {
    for (JsonObject item : Trees.objects(node, "select_list")) {
      boolean unnamed =
          Trees.text(item, "alias").isEmpty()
              && !Trees.is(item, "STAR")
              && !Trees.is(item, "CONSTANT");
      JsonObject original = unnamed ? item.deepCopy() : null;
      int before = changes;
      walk(item, around);
      if (original != null
          && changes > before
          && !Trees.is(item, "COLUMN_REF")
          && !expandsToColumns(original)) {
        List<String> name = Trees.texts(original, "column_names");
        item.addProperty(
            "alias", name.size() == 1 ? name.get(0) : rewrite.trees.printExpression(original));
      }
    }
  }

  private static boolean expandsToColumns(JsonObject expression) {
    boolean[] found = {false};
    Trees.forEach(
        expression,
        node -> found[0] |= Trees.is(node, "STAR") && Trees.text(node, "columns").equals("true"));
    return found[0];
  }

  private void expression(JsonObject node, Surroundings around) {
    FromClause from = around.from();
    switch (Trees.text(node, "class")) {
      case "CONSTANT" ->
          rewrite.readsOnce |=
              Trees.literalKind(node).equals("STRING")
                  && ParsedStatement.isPipe(Trees.literalText(node));
      case "COLUMN_REF" ->
          count(
              (from != null && (from.requalify(node) || overwrite(node, from.wholeRow(node))))
                  || ScalarCalls.rewriteKeyword(rewrite, node));
      case "TYPE" -> {}
      default -> {
        rewrite.joins |= Trees.is(node, "SUBQUERY");
        rewrite.groups |= Trees.is(node, "WINDOW");
        rewrite.hasLongLists |= InLists.isLong(node);
        children(node, around);
        if (Trees.is(node, "STAR") && from != null) {
          from.excludeHiddenColumns(node);
          count(overwrite(node, from.visibleMatches(node)));
        }
        count(Trees.is(node, "FUNCTION") && ScalarCalls.rewrite(rewrite, node, around));
      }
    }
  }

  private void other(JsonObject node, Surroundings around) {
    switch (Trees.text(node, "type")) {
      case "BASE_TABLE" -> count(new TableReferences(rewrite, node, around).rewriteTable());
      case "TABLE_FUNCTION" -> {
        JsonObject function = node.getAsJsonObject("function");
        TableReferences references = new TableReferences(rewrite, node, around);
        if (Trees.is(function, "FUNCTION") && references.rewriteFunction(function)) {
          changes++;
        } else {
          List<String> named = NamedTables.of(function, around);
          children(function, around);
          count(
              Trees.is(function, "FUNCTION")
                  && Macros.rewriteCall(rewrite, function, around, true));
          count(NamedTables.provide(rewrite, node, named, around));
        }
      }
      case "SHOW_REF" -> {
        Optional<String> listing = ShowQueries.rewrite(rewrite, node, around);
        listing.ifPresent(
            query -> TableReferences.replace(node, rewrite.placeholderFor(query), "listing"));
        count(listing.isPresent());
      }
      case "JOIN" -> {
        rewrite.joins = true;
        rewrite.filters = true;
        children(node, around);
      }
      default -> children(node, around);
    }
  }

  private boolean overwrite(JsonObject node, Optional<String> expression) {
    expression.ifPresent(sql -> Trees.overwrite(node, rewrite.trees.parseExpression(sql)));
    return expression.isPresent();
  }

  private void children(JsonObject node, Surroundings around) {
    node.asMap().values().forEach(child -> walk(child, around));
  }

  private void count(boolean changed) {
    changes += changed ? 1 : 0;
  }
}
