package dev.pintail.engine.internal.read;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.pintail.engine.query.SyntaxTrees;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.Names;
import java.util.HashSet;
import java.util.Set;

/**
 * A condition, or another expression, that a user of the Java API has written in SQL.
 *
 * @param names the folded names in it that may be those of columns
 */
public record SqlCondition(String sql, Set<String> names) {
  /** DuckDB recurses over a condition on its caller's stack, which may be small. */
  private static final int MAX_DEPTH = 100;

  private static final Set<String> REFUSED =
      Set.of("SUBQUERY", "PARAMETER", "STAR", "POSITIONAL_REFERENCE");

  /** Refuses any text that is not one whole expression, so it cannot reach the SQL around it. */
  public static SqlCondition parse(SyntaxTrees trees, String sql) {
    // A text that closes a bracket which it has not opened would parse within a pair.
    trees.parse("SELECT " + sql);
    Set<String> names = new HashSet<>();
    check(trees.parseExpression(sql), 0, names);
    return new SqlCondition("(" + sql + "\n)", Set.copyOf(names));
  }

  private static void check(JsonElement element, int depth, Set<String> names) {
    if (element instanceof JsonArray array) {
      array.forEach(child -> check(child, depth, names));
    } else if (element instanceof JsonObject node) {
      if (depth > MAX_DEPTH) {
        throw ErrorCode.LIMIT.error("An expression can nest at most %s deep.", MAX_DEPTH);
      }
      if (REFUSED.contains(SyntaxTrees.text(node, "class"))) {
        throw ErrorCode.UNSUPPORTED.error(
            "An expression must name its columns, and can have no subquery or parameter. Give"
                + " values as Java objects, or use SQL through JDBC.");
      }
      SyntaxTrees.columnNames(node).forEach(name -> names.add(Names.fold(name)));
      int inner = node.has("class") ? depth + 1 : depth;
      node.asMap().values().forEach(child -> check(child, inner, names));
    }
  }
}
