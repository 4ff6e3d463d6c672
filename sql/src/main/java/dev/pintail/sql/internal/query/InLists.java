package dev.pintail.sql.internal.query;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import java.util.List;
import java.util.stream.Stream;

/**
 * DuckDB plans a long IN list as a join, which hides its values. For the probe, it becomes short
 * ones.
 */
final class InLists {
  private static final int MAX_PLAIN_VALUES = 4;

  /** Beyond this, planning the short lists would cost more than it could save. */
  private static final int MAX_SPLIT_VALUES = 1_000;

  private InLists() {}

  /**
   * Whether this is a column tested against many literals of one kind, so that parts of the list
   * are compared as the whole is.
   */
  static boolean isLong(JsonObject node) {
    if (!Trees.text(node, "type").equals("COMPARE_IN") || !Trees.is(node, "OPERATOR")) {
      return false;
    }
    List<JsonObject> children = Trees.objects(node, "children");
    List<JsonObject> values = children.subList(1, children.size());
    return values.size() > MAX_PLAIN_VALUES
        && values.size() <= MAX_SPLIT_VALUES
        && Trees.is(children.get(0), "COLUMN_REF")
        && Stream.of("INTEGER", "STRING")
            .anyMatch(
                kind -> values.stream().allMatch(value -> Trees.literalKind(value).equals(kind)));
  }

  static String split(Trees trees, String query) {
    JsonObject tree = trees.parse(query).orElse(null);
    if (tree == null) {
      return query;
    }
    for (JsonObject list : Trees.find(tree, InLists::isLong)) {
      Trees.overwrite(list, shortLists(trees, Trees.objects(list, "children")));
    }
    return trees.print(tree);
  }

  private static JsonObject shortLists(Trees trees, List<JsonObject> children) {
    JsonObject any = trees.parseExpression("a IN (1) OR b");
    JsonObject pattern = Trees.objects(any, "children").get(0);
    JsonArray lists = new JsonArray();
    for (int start = 1; start < children.size(); start += MAX_PLAIN_VALUES) {
      JsonArray operands = new JsonArray();
      operands.add(children.get(0));
      children
          .subList(start, Math.min(children.size(), start + MAX_PLAIN_VALUES))
          .forEach(operands::add);
      JsonObject list = pattern.deepCopy();
      list.add("children", operands);
      lists.add(list);
    }
    any.add("children", lists);
    return any;
  }
}
