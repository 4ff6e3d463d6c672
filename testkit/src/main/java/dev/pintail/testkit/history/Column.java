package dev.pintail.testkit.history;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A column, or a field of a struct. A struct's own cell only says whether it is NULL. */
record Column(
    int id,
    String name,
    ColumnType type,
    List<Column> fields,
    @Nullable Long initialDefault,
    @Nullable Long currentDefault) {

  Column named(String newName) {
    return new Column(id, newName, type, fields, initialDefault, currentDefault);
  }

  Column typed(ColumnType newType) {
    return new Column(id, name, newType, fields, initialDefault, currentDefault);
  }

  Column withFields(List<Column> newFields) {
    return new Column(id, name, type, newFields, initialDefault, currentDefault);
  }

  Column defaultingTo(@Nullable Long value) {
    return new Column(id, name, type, fields, initialDefault, value);
  }

  /** Applies an edit to the column with that id, whether it is this one or inside it. */
  Column edit(int target, UnaryOperator<Column> edit) {
    return id == target
        ? edit.apply(this)
        : withFields(fields.stream().map(field -> field.edit(target, edit)).toList());
  }

  String typeSql() {
    return type == ColumnType.STRUCT
        ? fields.stream()
            .map(field -> field.name + " " + field.typeSql())
            .collect(joining(", ", "STRUCT(", ")"))
        : type.sql;
  }

  String definitionSql() {
    return typeSql() + (currentDefault == null ? "" : " DEFAULT " + type.literal(currentDefault));
  }

  Stream<Column> flattened() {
    return Stream.concat(Stream.of(this), fields.stream().flatMap(Column::flattened));
  }

  @Nullable Long valueIn(Map<Integer, @Nullable Long> cells) {
    return cells.getOrDefault(id, initialDefault);
  }

  String literal(Map<Integer, @Nullable Long> cells) {
    Long value = valueIn(cells);
    return value != null && type == ColumnType.STRUCT
        ? fields.stream()
            .map(field -> "'" + field.name + "': " + field.literal(cells))
            .collect(joining(", ", "{", "}"))
        : type.literal(value);
  }

  /** The name and the value, as DuckDB prints them inside a struct. */
  String text(Map<Integer, @Nullable Long> cells) {
    Long value = valueIn(cells);
    String text;
    if (value == null) {
      text = "NULL";
    } else if (type == ColumnType.STRUCT) {
      text = fields.stream().map(field -> field.text(cells)).collect(joining(", ", "{", "}"));
    } else {
      text = type.text(value);
    }
    return "'" + name + "': " + text;
  }
}
