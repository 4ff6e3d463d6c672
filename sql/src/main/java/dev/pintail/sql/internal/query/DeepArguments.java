package dev.pintail.sql.internal.query;

import static java.util.stream.Collectors.joining;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import dev.pintail.engine.query.DeepValues;
import dev.pintail.engine.query.Scope;
import dev.pintail.model.Names;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Puts the checks of {@link DeepValues} before the casts and functions that need them. */
final class DeepArguments {
  private static final String OPERAND = Scope.PREFIX + "operand";

  private static final Set<String> SYSTEM_SCHEMAS = Set.of("main", "system");

  /** The JSON functions that recurse over all of a document, or whose output can be its square. */
  private static final Set<String> RECURSIVE =
      Set.of(
          "from_json",
          "from_json_strict",
          "json_contains",
          "json_deep_merge",
          "json_group_structure",
          "json_merge_patch",
          "json_merge_patch_diff",
          "json_normalize",
          "json_pretty",
          "json_strip_nulls",
          "json_structure",
          "json_transform",
          "json_transform_strict",
          "json_tree",
          "st_geomfromgeojson");

  private DeepArguments() {}

  /** Returns whether it has changed the node, which may be any expression. */
  static boolean guard(Trees trees, JsonObject node) {
    if (Trees.is(node, "CAST")) {
      return namesVariant(node.getAsJsonObject("type_expr"))
          && wrap(trees, node.getAsJsonObject("child"), DeepValues::forVariant);
    }
    String function = Trees.functionName(node);
    boolean changed = false;
    if (function.equals("cast_to_type") && namesVariant(node)) {
      changed = wrap(trees, Trees.arguments(node).get(0), DeepValues::forVariant);
    } else if (RECURSIVE.contains(function)) {
      takeReceiver(trees, node);
      for (JsonObject argument : Trees.arguments(node)) {
        changed |= wrap(trees, argument, DeepValues::forJsonFunction);
      }
    }
    return changed;
  }

  /** In {@code doc.f(x)}, DuckDB's tree has the first argument as the function's schema. */
  private static void takeReceiver(Trees trees, JsonObject call) {
    List<String> path = Trees.path(call);
    if (path.size() < 2 || SYSTEM_SCHEMAS.contains(Names.fold(path.get(path.size() - 2)))) {
      return;
    }
    String receiver =
        path.subList(0, path.size() - 1).stream().map(Names::quote).collect(joining("."));
    JsonArray arguments = Trees.array(trees.parseExpression("f(" + receiver + ")"), "arguments");
    arguments.addAll(Trees.array(call, "arguments"));
    call.add("arguments", arguments);
    Trees.setPath(call, List.of(path.get(path.size() - 1)));
  }

  private static boolean namesVariant(JsonObject tree) {
    return Trees.contains(tree, node -> Names.same(Trees.text(node, "type_name"), "variant"));
  }

  private static boolean wrap(Trees trees, JsonObject operand, UnaryOperator<String> check) {
    if (isShortConstant(operand)) {
      return false;
    }
    JsonObject checked = trees.parseExpression(check.apply(OPERAND));
    Trees.overwrite(
        Trees.find(checked, node -> Trees.columnNames(node).contains(OPERAND)).get(0), operand);
    Trees.overwrite(operand, checked);
    return true;
  }

  private static boolean isShortConstant(JsonObject node) {
    return Trees.is(node, "CAST")
        ? isShortConstant(node.getAsJsonObject("child"))
        : !Trees.literalKind(node).isEmpty()
            && Trees.literalText(node).length() <= DeepValues.MAX_VARIANT_DEPTH;
  }
}
