package dev.pintail.sql.query;

import static java.util.Objects.requireNonNull;

import com.google.gson.JsonObject;
import dev.pintail.engine.duckdb.RowChanges;
import dev.pintail.engine.duckdb.ScanQuery;
import dev.pintail.engine.duckdb.Scope;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.Filter;
import dev.pintail.model.LakeException;
import dev.pintail.model.Names;
import dev.pintail.scan.ScanPlan;
import dev.pintail.sql.session.LakeName;
import dev.pintail.sql.session.Place;
import dev.pintail.sql.session.SessionState;
import dev.pintail.transaction.Transaction;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The rewriting of one query. Lake references first become placeholders in DuckDB's tree, and then
 * SQL in its text.
 */
public final class Rewrite {
  /** The name under which a query reads the table given to {@link #withTarget}. */
  public static final String TARGET = Scope.PREFIX + "target";

  private static final int MAX_VIEW_DEPTH = 64;
  private static final long MANY_ROWS = 500_000;

  /** Why the query is rewritten. */
  public enum Purpose {
    RUN,
    /** To show its plan, so functions must not change a lake. */
    EXPLAIN,
    /** To learn its columns, so nothing is read either. */
    DESCRIBE
  }

  final SessionState state;
  final Scope scope;
  final Purpose purpose;
  final Trees trees;

  /** Random, so that no text of the user's can be taken for a placeholder. */
  private final String marker =
      Scope.PREFIX + Long.toHexString(ThreadLocalRandom.current().nextLong()) + "_";

  private final List<Object> slots = new ArrayList<>();
  private int depth;
  private long plannedRows;
  private @Nullable Target target;

  /** The tree of the last query that was made a template, which in the end is the outermost. */
  private @Nullable JsonObject root;

  boolean joins;
  boolean filters;
  boolean groups;

  boolean hasLongLists;
  boolean readsOnce;

  /** The table that a statement changes. */
  record Target(LakeName name, ScanSlot slot) {}

  public Rewrite(SessionState state, Scope scope, Purpose purpose) {
    this.state = state;
    this.scope = scope;
    this.purpose = purpose;
    this.trees = new Trees(state.engine);
  }

  /** Lets the query read a table as {@link #TARGET}, with the columns that identify its rows. */
  public Rewrite withTarget(LakeName name, Transaction transaction) {
    target =
        new Target(
            name, ScanSlot.of(transaction, transaction.table(name.name()), RowChanges.IDENTITY));
    return this;
  }

  /** The plan by which the rewritten query reads the target. */
  public ScanPlan targetPlan() {
    return requireNonNull(target).slot.plan();
  }

  /**
   * Whether the rewritten query keeps the order of one table, or sorts so much that ties would come
   * in any order anyway.
   */
  public boolean isOrderSettled() {
    if (root == null) {
      return false;
    }
    return (!joins
            && !groups
            && root.get("from_table") instanceof JsonObject from
            && scanNamed(Trees.text(from, "table_name")) != null)
        || (Trees.hasModifier(root, "ORDER_MODIFIER") && plannedRows > MANY_ROWS);
  }

  /** The query for DuckDB, which is valid while the scope is open. */
  public String query(String sql) {
    return query(sql, Surroundings.of(state));
  }

  /** The same for the query of a view, whose names are looked for beside it first. */
  public String queryWithin(Place place, String sql) {
    return query(sql, Surroundings.of(state).within(place));
  }

  /** An expression for DuckDB. */
  public String expression(String sql) {
    return expression(sql, Surroundings.of(state));
  }

  String expression(String sql, Surroundings around) {
    String query = "SELECT (" + sql + "\n) AS v";
    String rewritten = query(query, around);
    return rewritten.equals(query)
        ? "(" + sql + "\n)"
        : "(" + rewritten.substring("SELECT ".length(), rewritten.lastIndexOf(" AS v")) + ")";
  }

  String query(String sql, Surroundings around) {
    if (state.shared.attachments().isEmpty()
        && state.shared.macrosOverLakes.isEmpty()
        && !Names.fold(sql).contains("ducklake_")
        && !Names.fold(sql).contains("duckdb_secrets")) {
      return sql;
    }
    String template = template(sql, around);
    List<Integer> scans =
        IntStream.range(0, slots.size())
            .filter(
                index ->
                    slots.get(index) instanceof ScanSlot && template.contains(placeholder(index)))
            .boxed()
            .toList();
    if (scans.isEmpty() || purpose == Purpose.DESCRIBE) {
      return fill(template, index -> ScanQuery.empty(scan(index).outputs));
    }
    Map<Integer, FilterProbe.Needs> found = Map.of();
    if (!readsOnce
        && !around.inMacro()
        && scans.stream()
            .anyMatch(
                index -> scan(index).isRemote() || (filters && scan(index).gainsFromFilter()))) {
      found = needs(template, scans);
    }
    for (int index : scans) {
      plannedRows +=
          scan(index).planFor(found.getOrDefault(index, FilterProbe.Needs.EVERYTHING)).maxRows();
    }
    boolean isLargeJoin = joins && plannedRows >= ScanQuery.LARGE_JOIN_ROWS;
    Map<Integer, String> queries = new HashMap<>();
    for (int index : scans) {
      queries.put(
          index,
          scan(index)
              .sql(
                  scope,
                  found.getOrDefault(index, FilterProbe.Needs.EVERYTHING),
                  isLargeJoin,
                  groups && !joins));
    }
    return fill(template, queries::get);
  }

  private Map<Integer, FilterProbe.Needs> needs(String template, List<Integer> scans) {
    Optional<Filter> plain =
        root == null || joins || slots.size() > 1 || scan(0).isRemote()
            ? Optional.empty()
            : PlainFilter.of(this, root);
    if (plain.isPresent()) {
      return Map.of(0, new FilterProbe.Needs(plain.get(), index -> true));
    }
    state.transactions.joinEngine();
    return new FilterProbe(this).needs(template, scans);
  }

  /** The query with placeholders for scans, and all else rewritten. */
  String template(String sql, Surroundings around) {
    // The statement itself is the first level.
    if (++depth > MAX_VIEW_DEPTH + 1) {
      throw new LakeException(
          ErrorCode.LIMIT,
          "Views and macros are nested more than %s deep. One of them may refer to itself."
              .formatted(MAX_VIEW_DEPTH));
    }
    try {
      Optional<JsonObject> tree = trees.parse(sql);
      if (tree.isEmpty()) {
        String pivot = PivotRewriter.template(this, sql, around);
        root = null;
        return fill(pivot, index -> null);
      }
      TreeRewriter rewriter = new TreeRewriter(this);
      rewriter.walk(tree.get(), around);
      root = tree.get();

      return rewriter.changed() ? fill(trees.print(tree.get(), marker), index -> null) : sql;
    } finally {
      depth--;
    }
  }

  /** For a query that must be complete before this one is, such as a function's argument. */
  Rewrite nested(Purpose nestedPurpose) {
    Rewrite nested = new Rewrite(state, scope, nestedPurpose);
    nested.depth = depth;
    return nested;
  }

  int depth() {
    return depth;
  }

  Target target() {
    if (target == null) {
      throw new LakeException(
          ErrorCode.NOT_FOUND, "Table \"%s\" does not exist.".formatted(TARGET));
    }
    return target;
  }

  /** A table name that stands for the scan. */
  String placeholderFor(ScanSlot scan) {
    return placeholderForSlot(scan);
  }

  /** A table name that stands for the query, which may have placeholders itself. */
  String placeholderFor(String query) {
    return placeholderForSlot(query);
  }

  @Nullable ScanSlot scanNamed(String name) {
    for (int index = 0; index < slots.size(); index++) {
      if (slots.get(index) instanceof ScanSlot scan && placeholder(index).equals(name)) {
        return scan;
      }
    }
    return null;
  }

  ScanSlot scan(int index) {
    return (ScanSlot) slots.get(index);
  }

  /**
   * Puts queries in place of placeholders. A scan for which {@code scanQuery} gives null keeps its
   * own.
   */
  String fill(String template, IntFunction<@Nullable String> scanQuery) {
    StringBuilder sql = new StringBuilder();
    int done = 0;
    for (int start = template.indexOf(marker); start >= 0; start = template.indexOf(marker, done)) {
      int end = template.indexOf('x', start + marker.length());
      int index = Integer.parseInt(template, start + marker.length(), end, 10);
      String query = slots.get(index) instanceof String text ? text : scanQuery.apply(index);
      sql.append(template, done, start)
          .append(query == null ? placeholder(index) : "(" + query + "\n)");
      done = end + 1;
    }
    return sql.append(template, done, template.length()).toString();
  }

  private String placeholderForSlot(Object slot) {
    if (!slots.contains(slot)) {
      slots.add(slot);
    }
    return placeholder(slots.indexOf(slot));
  }

  private String placeholder(int index) {
    return marker + index + "x";
  }
}
