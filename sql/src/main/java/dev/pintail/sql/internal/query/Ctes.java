package dev.pintail.sql.internal.query;

import dev.pintail.model.Names;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The common table expressions in reach. Those of one WITH share a map, so that a long chain of
 * them costs no more than its length.
 *
 * @param positions by folded name
 * @param visible how many of them have been defined so far
 */
record Ctes(@Nullable Ctes outer, Map<String, Integer> positions, int visible) {
  static final Ctes NONE = new Ctes(null, Map.of(), 0);

  /** Opens a WITH clause, none of whose names is in reach yet. */
  Ctes declaring(List<String> names) {
    Map<String, Integer> declared = new HashMap<>();
    IntStream.range(0, names.size())
        .forEach(i -> declared.putIfAbsent(Names.fold(names.get(i)), i));
    return names.isEmpty() ? this : new Ctes(this, declared, 0);
  }

  Ctes withNext() {
    return new Ctes(outer, positions, visible + 1);
  }

  boolean has(String name) {
    String folded = Names.fold(name);
    for (Ctes clause = this; clause != null; clause = clause.outer) {
      if (clause.positions.getOrDefault(folded, Integer.MAX_VALUE) < clause.visible) {
        return true;
      }
    }
    return false;
  }
}
