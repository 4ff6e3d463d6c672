package dev.pintail.internal.transaction;

import dev.pintail.model.Column;
import dev.pintail.model.ColumnDefault;
import dev.pintail.model.Names;
import dev.pintail.model.value.DuckSql;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the default of a struct, list or map true when fields inside it are added, dropped or
 * renamed. A cast would match them by name, and so lose or revive values.
 */
public final class NestedDefaults {
  private NestedDefaults() {}

  /**
   * The columns after a change, with each default's values in the fields that they were given to.
   */
  public static List<Column> carry(List<Column> before, List<Column> after) {
    return after.stream().map(column -> carry(before, column)).toList();
  }

  private static Column carry(List<Column> before, Column column) {
    Column old = earlier(before, column);
    ColumnDefault fallback = column.defaultValue();
    if (fallback == null
        || old == null
        || !fallback.equals(old.defaultValue())
        || hasSameFields(old, column)) {
      return column;
    }
    // The list lets the expression be named, and so be worked out once.
    String value = DuckSql.cast("(" + fallback.sql() + ")", old.type());
    String sql =
        "list_transform([%s], lambda item0: %s)[1]"
            .formatted(value, converted("item0", old, column, 1));
    return column.withDefault(ColumnDefault.expression(sql));
  }

  private static @Nullable Column earlier(List<Column> before, Column column) {
    int index = Column.indexOf(before, column.id());
    return index < 0 ? null : before.get(index);
  }

  private static boolean hasSameFields(Column old, Column column) {
    return fieldsOf(old).equals(fieldsOf(column));
  }

  private static List<String> fieldsOf(Column column) {
    return Column.flatten(column.children()).map(field -> field.id() + " " + field.name()).toList();
  }

  private static String converted(String value, Column old, Column column, int depth) {
    if (hasSameFields(old, column)) {
      return value;
    }
    String item = "item" + depth;
    return switch (column.type().kind()) {
      case LIST ->
          "list_transform(%s, lambda %s: %s)"
              .formatted(
                  value,
                  item,
                  converted(item, old.children().get(0), column.children().get(0), depth + 1));
      case MAP ->
          "map_from_entries(list_transform(map_entries(%s), lambda %s: %s))"
              .formatted(value, item, struct(item, old, column, depth + 1));
      default ->
          "CASE WHEN %s IS NOT NULL THEN %s END"
              .formatted(value, struct(value, old, column, depth));
    };
  }

  private static String struct(String value, Column old, Column column, int depth) {
    StringJoiner fields = new StringJoiner(", ", "struct_pack(", ")");
    for (Column field : column.children()) {
      Column was = earlier(old.children(), field);
      String sql = DuckSql.cast("NULL", field.type());
      if (was != null) {
        String part = "struct_extract(%s, %s)".formatted(value, DuckSql.literal(was.name()));
        sql = converted(part, was, field, depth);
      }
      fields.add(Names.quote(field.name()) + " := " + sql);
    }
    return fields.toString();
  }
}
