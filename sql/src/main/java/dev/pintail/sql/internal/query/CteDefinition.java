package dev.pintail.sql.internal.query;

import com.google.gson.JsonObject;
import dev.pintail.model.Names;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A common table expression in a syntax tree.
 *
 * @param before the nearest that its own query can name, and through that all the others
 */
record CteDefinition(JsonObject entry, @Nullable CteDefinition before) {
  /** The last of those in reach within a query. */
  static @Nullable CteDefinition lastOf(JsonObject query, @Nullable CteDefinition outer) {
    CteDefinition last = outer;
    for (JsonObject entry : Trees.objects(query.getAsJsonObject("cte_map"), "map")) {
      last = new CteDefinition(entry, last);
    }
    return last;
  }

  /** Those that a part of a tree may read, at any depth, with the nearest first. */
  static List<CteDefinition> readBy(JsonObject part, @Nullable CteDefinition last) {
    Set<String> names = tablesIn(part);
    List<CteDefinition> read = new ArrayList<>();
    for (CteDefinition cte = last; cte != null; cte = cte.before) {
      if (names.remove(cte.name())) {
        read.add(cte);
        names.addAll(tablesIn(cte.query()));
      }
    }
    return read;
  }

  /** Whether an item of FROM names one of those in reach. */
  static boolean isNamedBy(JsonObject table, @Nullable CteDefinition last) {
    return !readBy(table, last).isEmpty();
  }

  String name() {
    return Names.fold(Trees.text(entry, "key"));
  }

  JsonObject query() {
    return entry.getAsJsonObject("value").getAsJsonObject("query_node");
  }

  private static Set<String> tablesIn(JsonObject part) {
    return Trees.nodes(part).stream()
        .filter(
            node -> Trees.text(node, "type").equals("BASE_TABLE") && Trees.path(node).size() == 1)
        .map(node -> Names.fold(Trees.path(node).get(0)))
        .collect(Collectors.toCollection(HashSet::new));
  }
}
