package dev.pintail.sql.internal.query;

import com.google.gson.JsonObject;
import java.util.List;
import java.util.function.Predicate;

/**
 * DuckDB prints {@code [x FOR x IN list IF ...]} with {@code struct_pack(result := x)} in a lambda.
 * Read back, a bare name there means a table's column if one is so called, and not the lambda's
 * parameter. Within any other expression it means the parameter.
 */
final class Comprehensions {
  private Comprehensions() {}

  /** The tree, or a copy whose text means the same as the tree. */
  static JsonObject printable(Trees trees, JsonObject tree) {
    Predicate<JsonObject> hasBareFields = node -> !bareFields(node).isEmpty();
    if (!Trees.contains(tree, hasBareFields)) {
      return tree;
    }
    JsonObject copy = tree.deepCopy();
    for (JsonObject node : Trees.nodes(copy)) {
      trees.pinNames(node, hasBareFields);
      for (JsonObject field : bareFields(node)) {
        JsonObject wrapped = trees.parseExpression("COALESCE(NULL)");
        Trees.array(wrapped, "children").set(0, field.deepCopy());
        Trees.overwrite(field, wrapped);
      }
    }
    return copy;
  }

  /** A named field that the user wrote has its name as an alias too. */
  private static List<JsonObject> bareFields(JsonObject node) {
    return Trees.text(node, "function_name").equals("struct_pack")
        ? Trees.objects(node, "arguments").stream()
            .filter(argument -> !Trees.text(argument, "name").isEmpty())
            .map(argument -> argument.getAsJsonObject("expression"))
            .filter(field -> Trees.is(field, "COLUMN_REF") && Trees.text(field, "alias").isEmpty())
            .toList()
        : List.of();
  }
}
