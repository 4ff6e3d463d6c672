package dev.pintail.sql.internal.query;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * DuckDB knows an expression of GROUP BY or DISTINCT in the other clauses by its text. Two scans of
 * one table have different texts, so such an expression must be rewritten once for all its places.
 */
final class RepeatedExpressions {
  private static final Set<String> PLACE = Set.of(Trees.LOCATION, Trees.LENGTH);
  private static final Set<String> PLACE_AND_ALIAS = Set.of(Trees.LOCATION, Trees.LENGTH, "alias");

  private record Repeat(JsonObject first, JsonObject again) {}

  private final List<Repeat> repeats = new ArrayList<>();

  /** Takes a SELECT as it was written. */
  RepeatedExpressions(JsonObject select) {
    List<JsonObject> keys = new ArrayList<>(Trees.objects(select, "group_expressions"));
    if (Trees.hasModifier(select, "DISTINCT_MODIFIER")) {
      keys.addAll(Trees.objects(select, "select_list"));
    }
    keys.removeIf(
        key -> !Trees.contains(key, node -> Trees.isCall(node) || Trees.is(node, "SUBQUERY")));
    if (!keys.isEmpty()) {
      Stream.of("select_list", "having", "qualify", "modifiers")
          .forEach(clause -> collect(select.get(clause), keys));
    }
  }

  /** For when the SELECT has been rewritten. */
  void unify() {
    for (Repeat repeat : repeats) {
      if (!areAlike(repeat.first, repeat.again)) {
        Trees.overwrite(repeat.again, repeat.first.deepCopy());
      }
    }
  }

  @SuppressWarnings("ReferenceEquality")
  private void collect(@Nullable JsonElement element, List<JsonObject> keys) {
    if (element instanceof JsonArray array) {
      array.forEach(child -> collect(child, keys));
    } else if (element instanceof JsonObject node && !node.has("cte_map")) {
      JsonObject key =
          keys.stream().filter(candidate -> areAlike(candidate, node)).findFirst().orElse(node);
      if (key == node) {
        node.asMap().values().forEach(child -> collect(child, keys));
      } else {
        repeats.add(new Repeat(key, node));
      }
    }
  }

  private static boolean areAlike(JsonObject left, JsonObject right) {
    return areAlike(left, right, PLACE_AND_ALIAS);
  }

  private static boolean areAlike(
      JsonElement left, @Nullable JsonElement right, Set<String> ignored) {
    if (left instanceof JsonObject one && right instanceof JsonObject other) {
      return one.entrySet().stream()
          .allMatch(
              part ->
                  ignored.contains(part.getKey())
                      || areAlike(part.getValue(), other.get(part.getKey()), PLACE));
    }
    if (left instanceof JsonArray one && right instanceof JsonArray other) {
      return one.size() == other.size()
          && IntStream.range(0, one.size())
              .allMatch(i -> areAlike(one.get(i), other.get(i), PLACE));
    }
    return left.equals(right);
  }
}
