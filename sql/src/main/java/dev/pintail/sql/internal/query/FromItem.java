package dev.pintail.sql.internal.query;

import static java.util.Objects.requireNonNull;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An item in the FROM clause of a SELECT: a join of two others, or else a leaf. */
final class FromItem {
  private static final Set<String> PLAIN_JOINS = Set.of("REGULAR", "CROSS", "NATURAL");

  /**
   * A test that a row must pass, together with some row of each partner, to have any effect.
   *
   * @param partners none of them is padded with NULLs where the test is made
   */
  record Requirement(JsonObject test, List<FromItem> partners) {}

  final JsonObject node;
  final JsonObject select;
  final @Nullable CteDefinition ctes;

  /**
   * The whole FROM clause of the SELECT around this one, if it is known what its names mean here.
   */
  final @Nullable FromItem outer;

  private final @Nullable FromItem join;
  private final List<FromItem> sides = new ArrayList<>();

  /** The whole clause. */
  FromItem(JsonObject select, @Nullable CteDefinition ctes, @Nullable FromItem outer) {
    this(select.getAsJsonObject("from_table"), select, ctes, outer, null);
  }

  private FromItem(
      JsonObject node,
      JsonObject select,
      @Nullable CteDefinition ctes,
      @Nullable FromItem outer,
      @Nullable FromItem join) {
    this.node = node;
    this.select = select;
    this.ctes = ctes;
    this.outer = outer;
    this.join = join;
    if (is("JOIN")) {
      sides.add(new FromItem(node.getAsJsonObject("left"), select, ctes, outer, this));
      sides.add(new FromItem(node.getAsJsonObject("right"), select, ctes, outer, this));
    }
  }

  static boolean isPlainJoin(JsonObject join) {
    return PLAIN_JOINS.contains(Trees.text(join, "ref_type"))
        && Trees.text(join, "alias").isEmpty()
        && Trees.lacks(join, "sample");
  }

  boolean is(String type) {
    return Trees.text(node, "type").equals(type);
  }

  FromItem whole() {
    return join == null ? this : join.whole();
  }

  /** This item, and all that are within it. */
  Stream<FromItem> items() {
    return Stream.concat(Stream.of(this), sides.stream().flatMap(FromItem::items));
  }

  List<FromItem> leaves() {
    return items().filter(item -> item.sides.isEmpty() && !item.is("EMPTY")).toList();
  }

  /** The items whose product this one is, as that may be far larger than they are. */
  List<FromItem> factors() {
    return Trees.text(node, "ref_type").equals("CROSS") && isPlainJoin(node)
        ? sides.stream().flatMap(side -> side.factors().stream()).toList()
        : List.of(this);
  }

  /** The name that qualifies a leaf's columns; empty if DuckDB makes one up. */
  String alias() {
    String table = Trees.text(node, "table_name");
    String own =
        node.get("function") instanceof JsonObject call
            ? Trees.functionName(call)
            : table.contains(".") ? FileArguments.aliasOf(table) : table;
    return Trees.aliasOr(node, own);
  }

  /**
   * From the joins above this item and from WHERE. Leaving out the rows that fail changes nothing.
   */
  List<Requirement> requirements() {
    List<Requirement> all = new ArrayList<>();
    List<FromItem> partners = List.of();
    FromItem side = this;
    for (FromItem above = join; above != null; side = above, above = above.join) {
      if (side.dropsUnmatchedRows()) {
        partners = Stream.concat(partners.stream(), side.otherSide().factors().stream()).toList();
        require(above.node.get("condition"), partners, all);
        if (!side.joinType().equals("INNER")) {
          // Further up, a row that is left out may show as one of NULLs.
          if (!side.joinType().equals("SEMI") || !side.isLeft()) {
            return all;
          }
          partners = partners.subList(0, partners.size() - side.otherSide().factors().size());
        }
      } else if (!isPlainJoin(above.node) || !side.isPreserved()) {
        return all;
      }
    }
    if (Trees.lacks(select, "sample")) {
      require(select.get("where_clause"), partners, all);
    }
    return all;
  }

  /** The columns in which a row must equal one of the {@link #otherSide} to have any effect. */
  List<String> usingColumns() {
    return join != null && dropsUnmatchedRows()
        ? Trees.texts(join.node, "using_columns")
        : List.of();
  }

  FromItem otherSide() {
    return requireNonNull(join).sides.get(isLeft() ? 1 : 0);
  }

  private boolean dropsUnmatchedRows() {
    return isPlainJoin(requireNonNull(join).node)
        && Set.of("INNER", "SEMI", "ANTI", "LEFT", "RIGHT").contains(joinType())
        && !isPreserved();
  }

  private boolean isPreserved() {
    return isLeft() ? Set.of("LEFT", "ANTI").contains(joinType()) : joinType().equals("RIGHT");
  }

  private boolean isLeft() {
    return requireNonNull(join).sides.indexOf(this) == 0;
  }

  private String joinType() {
    return Trees.text(requireNonNull(join).node, "join_type");
  }

  private static void require(
      @Nullable JsonElement condition, List<FromItem> partners, List<Requirement> all) {
    if (condition instanceof JsonObject tests) {
      Trees.conjuncts(tests).forEach(test -> all.add(new Requirement(test, partners)));
    }
  }
}
