package dev.pintail.sql.internal.command;

import com.google.gson.JsonObject;
import dev.pintail.model.Names;
import dev.pintail.sql.internal.query.Trees;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.stream.Stream;

/**
 * The names that some queries use.
 *
 * @param isComplete false if one has no syntax tree, as with a PIVOT that lists no values
 */
record Mentions(List<JsonObject> nodes, boolean isComplete) {
  static Mentions in(Trees trees, String... queries) {
    List<JsonObject> roots = Stream.of(queries).flatMap(sql -> trees.parse(sql).stream()).toList();
    List<JsonObject> nodes = roots.stream().flatMap(root -> Trees.nodes(root).stream()).toList();
    return new Mentions(nodes, roots.size() == queries.length);
  }

  /** Whether a column may be named, alone or with this table. */
  boolean hasColumn(String table, String column) {
    return !isComplete
        || hasPart(column, (path, index) -> index == 0 || Names.same(path.get(index - 1), table));
  }

  /** Whether a column is named with both this table and its schema. */
  boolean hasQualified(String table) {
    return hasPart(table, (path, index) -> index > 0 && index < path.size() - 1);
  }

  /** At most how often a table is read. A function may take its name as a string. */
  long readsOf(String table) {
    long reads = isComplete ? 0 : 2;
    for (JsonObject node : nodes) {
      boolean isText = Trees.literalKind(node).equals("STRING");
      String name = isText ? Trees.literalText(node) : Trees.text(node, "table_name");
      reads += Names.same(name, table) ? 1 : 0;
    }
    return reads;
  }

  private boolean hasPart(String part, BiPredicate<List<String>, Integer> isInPlace) {
    for (List<String> path : Trees.columnsNamed(nodes)) {
      for (int i = 0; i < path.size(); i++) {
        if (Names.same(path.get(i), part) && isInPlace.test(path, i)) {
          return true;
        }
      }
    }
    return false;
  }
}
