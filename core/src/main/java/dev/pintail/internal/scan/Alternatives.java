package dev.pintail.internal.scan;

import static java.util.Objects.requireNonNull;

import dev.pintail.model.Filter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * The parts of a long OR. Those of a transaction's reads, or of a key with several columns, mostly
 * pin columns to values, by which they can be looked up and need not each be tried.
 */
public final class Alternatives {
  /** So many are quickly tried one by one. */
  static final int FEW = 32;

  private Alternatives() {}

  /** A filter that matches at least the same rows, with lists of values in place of long ORs. */
  public static Filter widened(Filter filter) {
    if (filter instanceof Filter.And all) {
      return new Filter.And(all.parts().stream().map(Alternatives::widened).toList());
    }
    if (!(filter instanceof Filter.Or)) {
      return filter;
    }
    List<Filter> parts = of(filter);
    Map<Set<String>, List<Filter>> byColumns = new LinkedHashMap<>();
    for (Filter part : parts) {
      Set<String> columns = parts.size() <= FEW ? Set.of() : pins(part).keySet();
      byColumns.computeIfAbsent(columns, unused -> new ArrayList<>()).add(part);
    }
    List<Filter> wider = new ArrayList<>();
    byColumns.forEach(
        (columns, alike) -> {
          if (columns.isEmpty()) {
            alike.forEach(part -> wider.add(widened(part)));
          } else {
            List<Filter> lists = new ArrayList<>();
            pins(new Filter.Or(alike))
                .forEach((column, values) -> lists.add(Filter.in(column, values)));
            wider.add(new Filter.And(lists));
          }
        });
    return new Filter.Or(wider);
  }

  /** The parts, with those of inner ORs in their place. */
  static List<Filter> of(Filter filter) {
    List<Filter> parts = new ArrayList<>();
    collect(filter, parts);
    return parts;
  }

  /** For some columns, all the values that a matching row can have there. */
  static Map<String, List<Object>> pins(Filter filter) {
    if (filter instanceof Filter.Compare compare && compare.operator() == Filter.Operator.EQUAL) {
      return Map.of(compare.column(), List.of(compare.value()));
    }
    if (filter instanceof Filter.In in) {
      return Map.of(in.column(), in.values());
    }
    Map<String, List<Object>> pins = new TreeMap<>();
    if (filter instanceof Filter.And all) {
      all.parts().forEach(part -> pins(part).forEach(pins::putIfAbsent));
    } else if (filter instanceof Filter.Or any && !any.parts().isEmpty()) {
      List<Map<String, List<Object>>> each = any.parts().stream().map(Alternatives::pins).toList();
      each.get(0).keySet().forEach(column -> pins.put(column, new ArrayList<>()));
      for (Map<String, List<Object>> part : each) {
        pins.keySet().retainAll(part.keySet());
        pins.forEach((column, values) -> values.addAll(requireNonNull(part.get(column))));
      }
    }
    return pins;
  }

  private static void collect(Filter filter, List<Filter> parts) {
    if (filter instanceof Filter.Or any) {
      any.parts().forEach(part -> collect(part, parts));
    } else {
      parts.add(filter);
    }
  }
}
