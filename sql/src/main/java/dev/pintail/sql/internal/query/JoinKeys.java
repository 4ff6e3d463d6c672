package dev.pintail.sql.internal.query;

import com.google.gson.JsonObject;
import dev.pintail.engine.query.SourceKeys;
import dev.pintail.model.Filter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Narrows scans to the keys that a query joins them with or looks up in them. That skips files, and
 * lets writers of different keys both commit. What is not understood narrows nothing.
 */
final class JoinKeys {
  /** For a table that the statement only reads, keys are not sought in a larger one. */
  private static final int MAX_ROWS_FOR_A_READ = 100_000;

  private final Rewrite rewrite;
  private final QueryParts parts;
  private final KeyMatches matches;
  private final KeySources sources;

  /** The query may stop early, so that nothing says it would read a source to its end. */
  private final boolean hasLimit;

  /** Scans that have been read for keys, and so count as read with the filter that they have. */
  private final Set<ScanSlot> read = new HashSet<>();

  private final Map<List<Object>, Filter> filters = new HashMap<>();

  private JoinKeys(Rewrite rewrite, JsonObject tree) {
    this.rewrite = rewrite;
    this.parts = new QueryParts(rewrite);
    this.matches = new KeyMatches(rewrite, parts, tree);
    this.sources = new KeySources(rewrite, parts, tree);
    this.hasLimit = isLimited(tree);
  }

  /** Tells whether the tree has changed, because a source was stored. */
  static boolean narrow(Rewrite rewrite, JsonObject tree, List<ScanSlot> scans) {
    if (scans.isEmpty()) {
      return false;
    }
    JoinKeys keys = new JoinKeys(rewrite, tree);
    scans.stream()
        .sorted(
            Comparator.comparing(rewrite::isTarget)
                .thenComparing(scan -> rewrite.changes(scan.whole))
                .thenComparingLong(scan -> scan.whole.maxTableRows())
                .reversed())
        .toList()
        .forEach(keys::narrow);
    return keys.sources.hasChangedTree();
  }

  private void narrow(ScanSlot scan) {
    if (read.contains(scan)) {
      return;
    }
    List<Filter> places = new ArrayList<>();
    for (List<KeyMatches.Match> place : matches.of(scan)) {
      Filter filter = Filter.all();
      for (KeyMatches.Match match : place) {
        filter = filter.and(filterOf(scan, match));
      }
      if (filter.matchesAll()) {
        return;
      }
      places.add(filter);
    }
    if (!places.isEmpty()) {
      scan.needed = scan.needed.narrowed(new Filter.Or(places.stream().distinct().toList()));
    }
  }

  private Filter filterOf(ScanSlot scan, KeyMatches.Match match) {
    if (match.isConstant()
        && match.keys().stream()
            .allMatch(key -> isPinned(scan.needed.filter(), key.column().name()))) {
      return Filter.all();
    }
    boolean isThorough = rewrite.changes(scan.whole) && !hasLimit;
    String template = sources.template(match.source());
    List<ScanSlot> scans = rewrite.slots.scansIn(template);
    if (!scans.stream().allMatch(source -> isWorthReading(source, scan, isThorough))) {
      return Filter.all();
    }
    rewrite.state.transactions.joinEngine();
    if (!sources.settle(match.source(), isThorough)) {
      return Filter.all();
    }
    read.addAll(scans);
    String settled = sources.hasChangedTree() ? sources.template(match.source()) : template;
    return filters.computeIfAbsent(
        List.of(settled, match.keys()),
        unused ->
            SourceKeys.filter(
                rewrite.state.engine,
                parts.sql(settled),
                match.keys(),
                isThorough || match.isConstant()));
  }

  /** To read all of the scan's own table for its keys would gain nothing. */
  private static boolean isWorthReading(ScanSlot source, ScanSlot scan, boolean isThorough) {
    boolean isSameTable = source.whole.table().uuid().equals(scan.whole.table().uuid());
    return !source.equals(scan)
        && !(isSameTable && source.needed.filter().matchesAll())
        && (isThorough || source.whole.maxTableRows() <= MAX_ROWS_FOR_A_READ);
  }

  /** Whether a filter already lists the values of the column. */
  private static boolean isPinned(Filter filter, String column) {
    if (filter instanceof Filter.And all) {
      return all.parts().stream().anyMatch(part -> isPinned(part, column));
    }
    if (filter instanceof Filter.Or any) {
      return any.parts().stream().allMatch(part -> isPinned(part, column));
    }
    return filter instanceof Filter.Compare compare
        && compare.operator() == Filter.Operator.EQUAL
        && filter.mentions(column);
  }

  /** A limit within an expression or a source ends no query but its own. */
  private static boolean isLimited(JsonObject query) {
    return Trees.hasModifier(query, "LIMIT_MODIFIER")
        || (query.get("from_table") instanceof JsonObject from
            && from.get("subquery") instanceof JsonObject inner
            && Trees.lacks(query, "where_clause")
            && isLimited(inner.getAsJsonObject("node")));
  }
}
