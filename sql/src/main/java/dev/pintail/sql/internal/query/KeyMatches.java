package dev.pintail.sql.internal.query;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import dev.pintail.engine.query.SourceKeys;
import dev.pintail.engine.query.SourceKeys.Nulls;
import dev.pintail.model.Column;
import dev.pintail.model.Names;
import dev.pintail.model.value.DuckSql;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Finds, for each place where a tree reads a lake's table, the keys that a row there must have to
 * matter.
 */
final class KeyMatches {
  /** The rows that a scan's rows are compared with. */
  sealed interface Source {}

  /** Expressions over an item of FROM or, without one, over nothing. */
  record Expressions(@Nullable FromItem item, List<JsonObject> values) implements Source {}

  /** The columns of the query that is the "node" of {@code holder}. */
  record Subquery(JsonObject holder, @Nullable CteDefinition ctes) implements Source {}

  /**
   * A row matters only if it has the keys of one of the source's.
   *
   * @param isConstant whether the optimizer can see the keys too
   */
  record Match(Source source, List<SourceKeys.Key> keys, boolean isConstant) {}

  /**
   * A place where a scan is read.
   *
   * @param membership the IN whose subquery has the scan in its FROM clause
   */
  record Reading(FromItem scan, @Nullable JsonObject membership) {}

  /** A column of the scan that equals an expression of a FROM clause's SELECT. */
  private record Equality(
      Column column, JsonObject value, Nulls nulls, FromItem clause, List<FromItem> providers) {}

  private final Rewrite rewrite;
  private final QueryParts parts;
  private final Repeatability repeatability;
  private final Map<ScanSlot, List<Reading>> readings = new HashMap<>();

  /** How often each scan is in the tree, also where nothing is known about it. */
  private final Map<ScanSlot, Integer> uses = new HashMap<>();

  KeyMatches(Rewrite rewrite, QueryParts parts, JsonObject tree) {
    this.rewrite = rewrite;
    this.parts = parts;
    this.repeatability = new Repeatability(rewrite);
    walk(tree, null, null, null);
  }

  /** The matches at each place of a scan. Empty unless each place has some. */
  List<List<Match>> of(ScanSlot scan) {
    List<Reading> places = readings.getOrDefault(scan, List.of());
    if (places.size() != uses.getOrDefault(scan, 0)) {
      return List.of();
    }
    List<List<Match>> matches = places.stream().map(this::at).toList();
    return matches.stream().anyMatch(List::isEmpty) ? List.of() : matches;
  }

  /** {@code outer} is the clause whose very rows an expression here sees, if that is known. */
  private void walk(
      JsonElement element,
      @Nullable CteDefinition ctes,
      @Nullable FromItem outer,
      @Nullable JsonObject membership) {
    if (element instanceof JsonArray array) {
      array.forEach(child -> walk(child, ctes, outer, null));
    } else if (element instanceof JsonObject node) {
      if (node.has("cte_map")) {
        query(node, ctes, outer, membership);
      } else if (Trees.is(node, "SUBQUERY")) {
        walk(requireNonNullElse(node.get("child"), JsonNull.INSTANCE), ctes, outer, null);
        walk(queryOf(node), ctes, outer, isMembership(node) ? node : null);
      } else {
        String name = Trees.text(node, "table_name");
        // A scan behind another placeholder has no place in this tree.
        rewrite.slots.scansIn(name).forEach(scan -> uses.merge(scan, 1, Integer::sum));
        node.asMap()
            .values()
            .forEach(child -> walk(child, ctes, Trees.is(node, "LAMBDA") ? null : outer, null));
      }
    }
  }

  private void query(
      JsonObject node,
      @Nullable CteDefinition around,
      @Nullable FromItem outer,
      @Nullable JsonObject membership) {
    CteDefinition ctes = around;
    for (JsonObject entry : Trees.objects(node.getAsJsonObject("cte_map"), "map")) {
      walk(entry, ctes, null, null);
      ctes = new CteDefinition(entry, ctes);
    }
    FromItem clause = null;
    if (isSelect(node)) {
      clause = new FromItem(node, ctes, outer);
      for (FromItem leaf : clause.leaves()) {
        ScanSlot scan = parts.scanAt(leaf);
        if (scan != null && Trees.lacks(leaf.node, "sample", "column_name_alias")) {
          readings
              .computeIfAbsent(scan, unused -> new ArrayList<>())
              .add(new Reading(leaf, membership));
        }
      }
    } else if (!Trees.text(node, "type").equals("SET_OPERATION_NODE")) {
      // In a recursion or a change, names mean what no query apart from it could see.
      Trees.forEach(
          node,
          inner ->
              rewrite
                  .slots
                  .scansIn(Trees.text(inner, "table_name"))
                  .forEach(scan -> uses.merge(scan, 1, Integer::sum)));
      return;
    }
    for (Map.Entry<String, JsonElement> part : node.entrySet()) {
      boolean seesRows =
          part.getKey().equals("where_clause")
              || (part.getKey().equals("select_list") && Repeatability.keepsRowsApart(node));
      if (!part.getKey().equals("cte_map")) {
        walk(part.getValue(), ctes, seesRows ? clause : null, null);
      }
    }
  }

  private List<Match> at(Reading reading) {
    FromItem scan = reading.scan;
    List<Match> matches = new ArrayList<>();
    List<Equality> equalities = new ArrayList<>();
    FromItem clause = scan.whole();
    for (FromItem.Requirement required : scan.requirements()) {
      List<FromItem> providers = new ArrayList<>(required.partners());
      providers.addAll(outerFactors(clause));
      JsonObject test = required.test();
      equality(scan, test, clause, providers).ifPresent(equalities::add);
      amongRows(scan, test).ifPresent(matches::add);
      amongConstants(scan, test).ifPresent(matches::add);
      equalities.addAll(existing(scan, test));
    }
    if (reading.membership != null) {
      equalities.addAll(sought(scan, reading.membership));
    }
    matches.addAll(grouped(equalities));
    joinedUsing(scan).ifPresent(matches::add);
    return matches;
  }

  /** {@code column = value}. */
  private Optional<Equality> equality(
      FromItem scan, JsonObject test, FromItem clause, List<FromItem> providers) {
    boolean isNullSafe = Trees.text(test, "type").equals("COMPARE_NOT_DISTINCT_FROM");
    if (isNullSafe || Trees.text(test, "type").equals("COMPARE_EQUAL")) {
      for (String side : List.of("left", "right")) {
        JsonObject value = test.getAsJsonObject(side.equals("left") ? "right" : "left");
        Optional<Column> column = parts.columnOf(scan, test.getAsJsonObject(side), clause);
        if (column.isPresent()) {
          return Optional.of(
              new Equality(
                  column.get(),
                  value,
                  isNullSafe ? Nulls.MATCH_EACH_OTHER : Nulls.MATCH_NOTHING,
                  clause,
                  providers));
        }
      }
    }
    return Optional.empty();
  }

  /** {@code columns IN (query)} and {@code column = (query)}. */
  private Optional<Match> amongRows(FromItem scan, JsonObject test) {
    List<JsonObject> subjects;
    JsonObject subquery = test;
    if (isMembership(test)) {
      subjects = subjectsOf(test);
    } else if (Trees.text(test, "type").equals("COMPARE_EQUAL")) {
      boolean isLeft = isScalar(test.getAsJsonObject("left"));
      subquery = test.getAsJsonObject(isLeft ? "left" : "right");
      subjects =
          isScalar(subquery) ? List.of(test.getAsJsonObject(isLeft ? "right" : "left")) : List.of();
    } else {
      return Optional.empty();
    }
    // Rows may be compared as structs, in which NULLs are equal.
    Nulls nulls = subjects.size() > 1 ? Nulls.MATCH_EACH_OTHER : Nulls.MATCH_NOTHING;
    List<SourceKeys.Key> keys = new ArrayList<>();
    for (int i = 0; i < subjects.size(); i++) {
      int position = i;
      parts
          .columnOf(scan, subjects.get(i), scan.whole())
          .ifPresent(column -> keys.add(new SourceKeys.Key(column, position, nulls)));
    }
    return keys.isEmpty()
        ? Optional.empty()
        : Optional.of(
            new Match(new Subquery(subquery.getAsJsonObject("subquery"), scan.ctes), keys, false));
  }

  /** {@code column IN (values)}, which a plan does not show if there are many. */
  private Optional<Match> amongConstants(FromItem scan, JsonObject test) {
    List<JsonObject> children = Trees.objects(test, "children");
    if (!Trees.text(test, "type").equals("COMPARE_IN")
        || !children.stream().skip(1).allMatch(this::isConstant)) {
      return Optional.empty();
    }
    return parts
        .columnOf(scan, children.get(0), scan.whole())
        .map(
            column -> {
              // As in IN, the column's type takes part in choosing the type that the values get.
              String first = DuckSql.cast("NULL", column.type());
              JsonObject each =
                  rewrite.trees.parseExpression("unnest(system.main.list_value(" + first + "))");
              JsonArray arguments = Trees.array(Trees.arguments(each).get(0), "arguments");
              JsonObject pattern = arguments.get(0).getAsJsonObject();
              for (JsonObject value : children.subList(1, children.size())) {
                JsonObject argument = pattern.deepCopy();
                argument.add("expression", value);
                arguments.add(argument);
              }
              return new Match(
                  new Expressions(null, List.of(each)),
                  List.of(new SourceKeys.Key(column, 0, Nulls.MATCH_NOTHING)),
                  true);
            });
  }

  /** {@code EXISTS (FROM other WHERE column = value)}. */
  private List<Equality> existing(FromItem scan, JsonObject test) {
    if (!Trees.text(test, "subquery_type").equals("EXISTS") || !onlyPicksRows(queryOf(test))) {
      return List.of();
    }
    JsonObject select = queryOf(test);
    FromItem inner = new FromItem(select, CteDefinition.lastOf(select, scan.ctes), scan.whole());
    return select.get("where_clause") instanceof JsonObject condition
        ? Trees.conjuncts(condition).stream()
            .flatMap(part -> equality(scan, part, inner, inner.factors()).stream())
            .toList()
        : List.of();
  }

  /** {@code values IN (SELECT columns FROM scan)}, whatever is made of the answer. */
  private List<Equality> sought(FromItem scan, JsonObject membership) {
    FromItem around = scan.outer;
    List<JsonObject> items = Trees.objects(scan.select, "select_list");
    List<JsonObject> values = subjectsOf(membership);
    boolean keepsAll =
        Trees.objects(scan.select, "modifiers").stream()
            .allMatch(
                modifier ->
                    Trees.text(modifier, "type").equals("DISTINCT_MODIFIER")
                        && Trees.lacks(modifier, "distinct_on_targets"));
    List<Equality> equalities = new ArrayList<>();
    if (around != null
        && keepsAll
        && onlyPicksRows(scan.select)
        && scan.whole().equals(scan)
        && items.size() == values.size()
        && items.stream().noneMatch(item -> Trees.is(item, "STAR"))) {
      for (int i = 0; i < items.size(); i++) {
        JsonObject value = values.get(i);
        parts
            .columnOf(scan, items.get(i), scan)
            .ifPresent(
                column ->
                    equalities.add(
                        new Equality(
                            column, value, Nulls.MATCH_ANYTHING, around, outerFactors(scan))));
      }
    }
    return equalities;
  }

  private Optional<Match> joinedUsing(FromItem scan) {
    List<Column> columns = requireNonNull(parts.scanAt(scan)).whole.table().columns();
    List<SourceKeys.Key> keys = new ArrayList<>();
    List<JsonObject> values = new ArrayList<>();
    for (String name : scan.usingColumns()) {
      Column.named(columns, name)
          .ifPresent(
              column -> {
                keys.add(new SourceKeys.Key(column, keys.size(), Nulls.MATCH_NOTHING));
                values.add(rewrite.trees.parseExpression(Names.quote(name)));
              });
    }
    return keys.isEmpty()
        ? Optional.empty()
        : Optional.of(new Match(new Expressions(scan.otherSide(), values), keys, false));
  }

  /** Equalities with one item make a key of several columns. */
  private List<Match> grouped(List<Equality> equalities) {
    Map<Optional<FromItem>, List<Equality>> byProvider = new LinkedHashMap<>();
    for (Equality equality : equalities) {
      if (isConstant(equality.value)) {
        byProvider.computeIfAbsent(Optional.empty(), unused -> new ArrayList<>()).add(equality);
      } else if (repeatability.isStable(equality.value)) {
        equality.providers.stream()
            .filter(item -> parts.isAbout(item, equality.value, equality.clause))
            .findFirst()
            .ifPresent(
                item ->
                    byProvider
                        .computeIfAbsent(Optional.of(item), unused -> new ArrayList<>())
                        .add(equality));
      }
    }
    List<Match> matches = new ArrayList<>();
    byProvider.forEach(
        (item, group) -> {
          List<SourceKeys.Key> keys = new ArrayList<>();
          group.forEach(
              equality ->
                  keys.add(new SourceKeys.Key(equality.column, keys.size(), equality.nulls)));
          Source source =
              new Expressions(item.orElse(null), group.stream().map(Equality::value).toList());
          matches.add(new Match(source, keys, item.isEmpty()));
        });
    return matches;
  }

  private boolean isConstant(JsonObject value) {
    return Trees.columnsNamed(Trees.nodes(value)).isEmpty() && repeatability.isStable(value);
  }

  /** One stand-in of a long text may be many values, which would shift the positions. */
  private List<JsonObject> subjectsOf(JsonObject membership) {
    JsonObject child = membership.getAsJsonObject("child");
    return Trees.functionName(child).equals("row") && !rewrite.trees.hasShortened()
        ? Trees.arguments(child)
        : List.of(child);
  }

  private static List<FromItem> outerFactors(FromItem item) {
    List<FromItem> factors = new ArrayList<>();
    for (FromItem clause = item.outer; clause != null; clause = clause.outer) {
      factors.addAll(clause.factors());
    }
    return factors;
  }

  /**
   * Whether each row of a query comes from one that has passed its WHERE. An aggregate's need not.
   */
  private static boolean onlyPicksRows(JsonObject query) {
    return isSelect(query)
        && Repeatability.keepsRowsApart(query)
        && Trees.lacks(query, "sample")
        && !Trees.hasModifier(query, "ORDER_MODIFIER")
        && !Trees.contains(
            query.get("select_list"), node -> Trees.isCall(node) || Trees.is(node, "SUBQUERY"));
  }

  private static boolean isSelect(JsonObject query) {
    return Trees.text(query, "type").equals("SELECT_NODE");
  }

  private static boolean isMembership(JsonObject node) {
    return Trees.text(node, "subquery_type").equals("ANY")
        && Trees.text(node, "comparison_type").equals("COMPARE_EQUAL");
  }

  private static boolean isScalar(JsonObject node) {
    return Trees.text(node, "subquery_type").equals("SCALAR");
  }

  private static JsonObject queryOf(JsonObject subquery) {
    return subquery.getAsJsonObject("subquery").getAsJsonObject("node");
  }
}
