package dev.pintail.internal.transaction;

import static java.util.stream.Collectors.joining;

import dev.pintail.model.Column;
import dev.pintail.model.ColumnDefault;
import dev.pintail.model.Names;
import dev.pintail.model.value.DuckSql;
import java.util.List;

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
    return after.stream()
        .map(
            column -> {
              int index = Column.indexOf(before, column.id());
              ColumnDefault fallback = column.defaultValue();
              if (fallback == null
                  || index < 0
                  || !fallback.equals(before.get(index).defaultValue())
                  || hasSameFields(before.get(index), column)) {
                return column;
              }
              Column old = before.get(index);
              // The list lets the expression be named, and so be worked out once.
              return column.withDefault(
                  ColumnDefault.expression(
                      "list_transform([%s], lambda item0: %s)[1]"
                          .formatted(
                              DuckSql.cast("(" + fallback.sql() + ")", old.type()),
                              converted("item0", old, column, 1))));
            })
        .toList();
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
    return column.children().stream()
        .map(
            field -> {
              int index = Column.indexOf(old.children(), field.id());
              Column was = index < 0 ? null : old.children().get(index);
              return Names.quote(field.name())
                  + " := "
                  + (was == null
                      ? DuckSql.cast("NULL", field.type())
                      : converted(
                          "struct_extract(%s, %s)".formatted(value, DuckSql.literal(was.name())),
                          was,
                          field,
                          depth));
            })
        .collect(joining(", ", "struct_pack(", ")"));
  }
}
