package dev.pintail.sql.internal.query;

import static java.util.stream.Collectors.joining;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.pintail.engine.query.Scope;
import dev.pintail.sql.internal.grammar.ShellLexer;
import dev.pintail.sql.internal.grammar.ShellParser;
import dev.pintail.sql.internal.syntax.Tokens;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.antlr.v4.runtime.Token;

/**
 * Gives a tree to a query with a PIVOT that does not list its values. DuckDB would run that as
 * several statements: one that makes an ENUM of each column's values, and the query with {@code IN}
 * those types. The same is done here, so that what remains is an ordinary query.
 */
final class OpenPivots {
  private static final String MARK = Scope.PREFIX + "values_";
  private static final String HOLE = Scope.PREFIX + "query";

  private final Rewrite rewrite;
  private final Surroundings around;

  /** The text of the query, with a mark where each type's name is to be. */
  final String marked;

  /** By mark, the query that the user gave after IN, if any. */
  private final Map<String, Optional<String>> subqueries = new HashMap<>();

  OpenPivots(Rewrite rewrite, String sql, Surroundings around) {
    this.rewrite = rewrite;
    this.around = around;
    this.marked = mark(Tokens.of(sql));
  }

  /** Empty if the text is no query. */
  Optional<JsonObject> closed() {
    Optional<JsonObject> tree = rewrite.trees.parse(marked);
    tree.ifPresent(node -> close(node, new ArrayDeque<>()));
    return tree;
  }

  /** Outer ones first: a PIVOT in the query after an IN is left to the rewriting of that query. */
  private String mark(List<Token> tokens) {
    Map<Token, String> texts = new HashMap<>();
    for (int i = 0; i < tokens.size(); i++) {
      if (tokens.get(i).getType() == ShellLexer.PIVOT && !texts.containsKey(tokens.get(i))) {
        List<Token> rest = tokens.subList(i, tokens.size());
        Tokens.beginning(rest, ShellParser::pivot).stream()
            .flatMap(pivot -> pivot.pivotColumn().stream())
            .filter(column -> !listsValues(Tokens.text(column)))
            .forEach(column -> mark(column, rest, texts));
      }
    }
    return Tokens.replace(tokens, index -> texts.get(tokens.get(index)));
  }

  private void mark(
      ShellParser.PivotColumnContext column, List<Token> tokens, Map<Token, String> texts) {
    String mark = MARK + subqueries.size();
    Token first = column.getStart();
    Token last = column.getStop();
    if (column.rest() != null && listsValues(Tokens.text(column.pivotValue()) + " IN (1)")) {
      tokens
          .subList(column.OPEN().getSymbol().getTokenIndex(), last.getTokenIndex())
          .forEach(token -> texts.put(token, ""));
      texts.put(last, " " + mark);
      subqueries.put(mark, Optional.of(Tokens.text(column.rest())));
    } else {
      texts.put(first, "(" + texts.getOrDefault(first, first.getText()));
      texts.put(last, texts.getOrDefault(last, last.getText()) + ") IN " + mark);
      subqueries.put(mark, Optional.empty());
    }
  }

  private boolean listsValues(String column) {
    return rewrite.trees.parse("PIVOT t ON " + column).isPresent();
  }

  /** Inner ones first. {@code ctes} has the definitions in reach, the innermost clause's first. */
  private void close(JsonElement element, Deque<JsonArray> ctes) {
    if (element instanceof JsonArray array) {
      array.forEach(child -> close(child, ctes));
    } else if (element instanceof JsonObject node) {
      List<JsonObject> definitions =
          node.get("cte_map") instanceof JsonObject with ? Trees.objects(with, "map") : List.of();
      JsonArray defined = new JsonArray();
      ctes.push(defined);
      for (JsonObject definition : definitions) {
        close(definition, ctes);
        defined.add(definition);
      }
      node.entrySet().stream()
          .filter(part -> !part.getKey().equals("cte_map"))
          .forEach(part -> close(part.getValue(), ctes));
      ctes.pop();
      for (JsonObject column : Trees.objects(node, "pivots")) {
        Optional<String> subquery = subqueries.get(Trees.text(column, "pivot_enum"));
        if (subquery != null) {
          column.addProperty(
              "pivot_enum",
              enumeration(subquery.orElseGet(() -> distinctValues(node, column)), ctes));
        }
      }
    }
  }

  private String distinctValues(JsonObject pivot, JsonObject column) {
    JsonArray expressions = Trees.array(column, "pivot_expressions");
    if (expressions.size() > 1) {
      // With IN after it, a row has been taken for several columns.
      String row =
          Trees.objects(column, "pivot_expressions").stream()
              .map(rewrite.trees::printExpression)
              .collect(joining(", ", "coalesce((", "))"));
      expressions.asList().clear();
      expressions.add(rewrite.trees.parseExpression(row));
    }
    String value = rewrite.trees.printExpression(expressions.get(0).getAsJsonObject());
    return rewrite.trees.printWith(
        "SELECT DISTINCT CAST((%1$s) AS VARCHAR) FROM t WHERE (%1$s) IS NOT NULL ORDER BY 1 ASC"
            .formatted(value),
        "from_table",
        pivot.get("source"));
  }

  private String enumeration(String values, Deque<JsonArray> ctes) {
    String query = values;
    for (JsonArray clause : ctes) {
      if (!clause.isEmpty()) {
        JsonObject outer = rewrite.trees.require("FROM " + HOLE);
        outer.getAsJsonObject("cte_map").add("map", clause);
        query = rewrite.trees.print(outer).replace(HOLE, "(" + query + "\n)");
      }
    }
    return rewrite.scope.enumeration(rewrite.evaluating().query(query, around.detached()));
  }
}
