package dev.pintail.sql.internal.query;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import dev.pintail.engine.query.DuckConnection;
import dev.pintail.model.Names;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Makes the queries for a scan's keys. The statement must meet the same keys when it reads their
 * source itself, so one that could differ is stored, and takes its own place in the tree.
 */
final class KeySources {
  /** A larger file is better streamed, and gives no keys. */
  private static final int MAX_FOREIGN_ROWS = 200_000;

  private final Rewrite rewrite;
  private final QueryParts parts;
  private final Repeatability repeatability;
  private final JsonObject tree;
  private final Set<String> notStored = new HashSet<>();
  private boolean changed;

  KeySources(Rewrite rewrite, QueryParts parts, JsonObject tree) {
    this.rewrite = rewrite;
    this.parts = parts;
    this.repeatability = new Repeatability(rewrite);
    this.tree = tree;
  }

  boolean hasChangedTree() {
    return changed;
  }

  /** The template of the query for the keys, as the tree now is. */
  String template(KeyMatches.Source source) {
    if (source instanceof KeyMatches.Subquery subquery) {
      return parts.template(subquery.holder().getAsJsonObject("node"), subquery.ctes());
    }
    KeyMatches.Expressions expressions = (KeyMatches.Expressions) source;
    FromItem item = expressions.item();
    JsonObject query = item == null ? rewrite.trees.require("SELECT 1") : rowsThatMatter(item);
    JsonArray values = new JsonArray();
    expressions.values().forEach(values::add);
    query.add("select_list", values);
    return parts.template(query, item == null ? null : item.ctes);
  }

  /** Whether the source gives the same rows each time from now on. */
  boolean settle(KeyMatches.Source source, boolean mayStore) {
    if (source instanceof KeyMatches.Subquery subquery) {
      return settleCtes(subquery.holder(), subquery.ctes(), mayStore)
          && settleQuery(subquery.holder(), "node", subquery.ctes(), mayStore);
    }
    FromItem whole = ((KeyMatches.Expressions) source).item();
    return whole == null
        || (whole.items().filter(item -> item.is("JOIN")).allMatch(this::joinsRepeatably)
            && settleCtes(whole.node, whole.ctes, mayStore)
            && whole.leaves().stream().allMatch(leaf -> settleLeaf(leaf, mayStore)));
  }

  private boolean joinsRepeatably(FromItem join) {
    return FromItem.isPlainJoin(join.node)
        && (!(join.node.get("condition") instanceof JsonObject condition)
            || repeatability.isStable(condition));
  }

  /** Each is stored where it is defined, since all who read it must see the same rows. */
  private boolean settleCtes(JsonObject part, @Nullable CteDefinition ctes, boolean mayStore) {
    List<CteDefinition> read = new ArrayList<>(CteDefinition.readBy(part, ctes));
    Collections.reverse(read);
    return read.stream()
        .allMatch(
            cte ->
                settleQuery(
                    cte.entry().getAsJsonObject("value"), "query_node", cte.before(), mayStore));
  }

  private boolean settleQuery(
      JsonObject holder, String key, @Nullable CteDefinition ctes, boolean mayStore) {
    JsonObject query = holder.getAsJsonObject(key);
    Repeatability.Verdict verdict = repeatability.of(query, ctes);
    if (verdict == Repeatability.Verdict.REPEATABLE) {
      return true;
    }
    Optional<String> table =
        mayStore ? store(parts.template(query, ctes), verdict) : Optional.empty();
    table.ifPresent(name -> holder.add(key, selectFrom(name)));
    return table.isPresent();
  }

  private boolean settleLeaf(FromItem leaf, boolean mayStore) {
    Repeatability.Verdict verdict = repeatability.of(leaf.node, leaf.ctes);
    if (verdict == Repeatability.Verdict.REPEATABLE) {
      return true;
    }
    Optional<String> table =
        mayStore && canBeCopied(leaf)
            ? store(parts.template(rowsThatMatter(leaf), leaf.ctes), verdict)
            : Optional.empty();
    if (table.isPresent()) {
      String alias = leaf.alias();
      leaf.node.asMap().clear();
      JsonObject copy = rewrite.trees.require("FROM (SELECT 1)").getAsJsonObject("from_table");
      copy.getAsJsonObject("subquery").add("node", selectFrom(table.get()));
      copy.addProperty("alias", alias);
      leaf.node.asMap().putAll(copy.asMap());
    }
    return table.isPresent();
  }

  /** A copy has neither the virtual columns nor the full name of what it stands for. */
  private boolean canBeCopied(FromItem leaf) {
    boolean isUnaliased = leaf.is("BASE_TABLE") && Trees.text(leaf.node, "alias").isEmpty();
    List<String> columns = parts.columnNames(leaf).orElse(List.of());
    Predicate<String> isLost =
        part ->
            QueryParts.isVirtual(part)
                && columns.stream().noneMatch(column -> Names.same(column, part));
    return leaf.is("SUBQUERY")
        || (!(isUnaliased && Trees.path(leaf.node).size() > 1)
            && Trees.columnsNamed(Trees.nodes(tree)).stream()
                .noneMatch(
                    name ->
                        name.stream().anyMatch(isLost)
                            || (isUnaliased && isQualifiedTwice(name, leaf))));
  }

  private static boolean isQualifiedTwice(List<String> name, FromItem leaf) {
    return name.size() > 2
        && name.subList(1, name.size() - 1).stream()
            .anyMatch(part -> Names.same(part, leaf.alias()));
  }

  /** A query of the item, with those of its SELECT's conditions that are about nothing else. */
  private JsonObject rowsThatMatter(FromItem item) {
    JsonArray tests = new JsonArray();
    item.requirements().stream()
        .map(FromItem.Requirement::test)
        .filter(test -> repeatability.isStable(test) && parts.isAbout(item, test, item.whole()))
        .forEach(tests::add);
    JsonObject query = parts.selectAll(item);
    if (tests.size() > 1) {
      JsonObject all = rewrite.trees.parseExpression("a AND b");
      all.add("children", tests);
      query.add("where_clause", all);
    } else if (tests.size() == 1) {
      query.add("where_clause", tests.get(0));
    }
    return query;
  }

  /** Empty unless a table now has all the query's rows, under the same names and types. */
  private Optional<String> store(String template, Repeatability.Verdict verdict) {
    if (verdict == Repeatability.Verdict.INSEPARABLE
        || notStored.contains(template)
        || rewrite.slots.scansIn(template).stream().anyMatch(rewrite::isTarget)) {
      return Optional.empty();
    }
    DuckConnection engine = rewrite.state.engine;
    boolean isLimited = verdict == Repeatability.Verdict.FOREIGN;
    Optional<String> table =
        engine
            .attempt(
                () -> {
                  String query = "FROM (" + parts.sql(template) + "\n)";
                  List<Map.Entry<String, String>> columns = engine.describe(query);
                  // DuckDB has types that its tables do not keep.
                  return Optional.of(
                          rewrite.scope.materialize(
                              query + (isLimited ? " LIMIT " + MAX_FOREIGN_ROWS : "")))
                      .filter(name -> engine.describe("FROM " + name).equals(columns))
                      .filter(
                          name ->
                              !isLimited
                                  || engine.number("SELECT system.main.count(*) FROM " + name)
                                      < MAX_FOREIGN_ROWS);
                })
            .flatMap(stored -> stored);
    changed |= table.isPresent();
    if (table.isEmpty()) {
      notStored.add(template);
    }
    return table;
  }

  private JsonObject selectFrom(String table) {
    return rewrite.trees.require("FROM " + table);
  }
}
