package dev.pintail.sql.internal.query;

import com.google.gson.JsonObject;
import dev.pintail.model.Column;
import dev.pintail.model.Filter;
import dev.pintail.model.LakeException;
import dev.pintail.model.Names;
import dev.pintail.model.Table;
import dev.pintail.model.Type;
import dev.pintail.model.value.ValueText;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;

/**
 * The filter of a query that only compares columns of one table with constants of their own types.
 * There is nothing for the optimizer to work out, so asking it can be saved.
 */
record PlainFilter(Table table, String alias, boolean mayCollate) {
  /** In a wider table, learning which columns are not needed is worth the asking. */
  private static final int MAX_COLUMNS = 24;

  private static final Set<String> INTEGER_TYPES =
      Set.of("tinyint", "smallint", "integer", "int", "bigint");
  private static final Pattern INTEGER = Pattern.compile("-?[0-9]{1,18}");

  /** Takes the root of a query whose FROM has been rewritten. */
  static Optional<Filter> of(Rewrite rewrite, JsonObject select) {
    if (!(select.get("from_table") instanceof JsonObject from
            && select.get("where_clause") instanceof JsonObject condition)
        || !Trees.lacks(select, "sample")
        || !Trees.lacks(from, "sample", "column_name_alias")) {
      return Optional.empty();
    }
    ScanSlot scan = rewrite.scanNamed(Trees.text(from, "table_name"));
    if (scan == null || scan.table.columns().size() > MAX_COLUMNS) {
      return Optional.empty();
    }
    PlainFilter plain =
        new PlainFilter(scan.table, Trees.text(from, "alias"), rewrite.state.shared.mayCollate);
    return plain.isPlain(condition)
        ? Optional.of(new PlanFilter(plain::column).of(condition))
        : Optional.empty();
  }

  private boolean isPlain(JsonObject node) {
    List<JsonObject> children = Trees.objects(node, "children");
    return switch (Trees.text(node, "class")) {
      case "CONJUNCTION" -> children.stream().allMatch(this::isPlain);
      case "COMPARISON" ->
          compares(node.getAsJsonObject("left"), List.of(node.getAsJsonObject("right")));
      case "BETWEEN" ->
          compares(
              node.getAsJsonObject("input"),
              List.of(node.getAsJsonObject("lower"), node.getAsJsonObject("upper")));
      case "OPERATOR" ->
          Trees.text(node, "type").equals("COMPARE_IN")
              && compares(children.get(0), children.subList(1, children.size()));
      default -> false;
    };
  }

  private boolean compares(JsonObject subject, List<JsonObject> constants) {
    Column column = column(Trees.texts(subject, "column_names")).orElse(null);
    return column != null
        && constants.stream().allMatch(constant -> isOfType(constant, column.type()));
  }

  private Optional<Column> column(List<String> path) {
    boolean qualified =
        path.size() == 2 && Names.same(path.get(0), alias) && column(List.of(alias)).isEmpty();
    return path.size() == 1 || qualified
        ? table.columns().stream()
            .filter(column -> Names.same(column.name(), path.get(path.size() - 1)))
            .findFirst()
        : Optional.empty();
  }

  private boolean isOfType(JsonObject constant, Type type) {
    boolean isCast = Trees.is(constant, "CAST");
    JsonObject literal = isCast ? constant.getAsJsonObject("child") : constant;
    String kind = Trees.literalKind(literal);
    if (!(kind.equals("STRING") || kind.equals("INTEGER"))) {
      return false;
    }
    String text = Trees.literalText(literal);
    String target =
        !isCast
            ? ""
            : constant.get("type_expr") instanceof JsonObject cast && Trees.lacks(cast, "children")
                ? Names.fold(String.join(".", Trees.path(cast)))
                : "?";
    return switch (type.kind()) {
      case INT8, INT16, INT32, INT64 ->
          (isCast ? INTEGER_TYPES.contains(target) : kind.equals("INTEGER"))
              && INTEGER.matcher(text).matches();
      case VARCHAR -> !isCast && kind.equals("STRING") && !mayCollate;
      case DATE, TIMESTAMP, UUID ->
          kind.equals("STRING")
              && (!isCast || target.equals(type.formatName()))
              && isCanonical(text, type);
      default -> false;
    };
  }

  private static boolean isCanonical(String text, Type type) {
    try {
      return ValueText.format(type, ValueText.parse(type, text)).equals(text);
    } catch (LakeException notOfThisType) {
      return false;
    }
  }
}
