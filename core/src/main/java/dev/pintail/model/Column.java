package dev.pintail.model;

import dev.pintail.model.value.ValueText;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A column, or a field inside one. Its id is its Parquet field id, and never changes.
 *
 * @param children one for each field of a nested type
 * @param initialDefault the text form of the value in rows that were stored without this column
 */
public record Column(
    long id,
    String name,
    Type type,
    List<Column> children,
    boolean nullable,
    @Nullable String initialDefault,
    @Nullable ColumnDefault defaultValue,
    @Nullable String comment)
    implements Serializable {
  public Column {
    children = List.copyOf(children);
  }

  /** Numbers a new column and its fields, parents before children. */
  public static Column create(ColumnSpec spec, LongSupplier ids) {
    long id = ids.getAsLong();
    List<Column> children = new ArrayList<>();
    for (Field field : spec.type().fields()) {
      children.add(create(ColumnSpec.of(field.name(), field.type()), ids));
    }
    return new Column(
        id,
        spec.name(),
        spec.type(),
        children,
        spec.nullable(),
        spec.initialDefault(),
        spec.defaultValue(),
        null);
  }

  public static Optional<Column> named(List<Column> columns, String name) {
    return columns.stream().filter(column -> Names.same(column.name, name)).findFirst();
  }

  /** The position of the column with this id, or -1. */
  public static int indexOf(List<Column> columns, long id) {
    for (int i = 0; i < columns.size(); i++) {
      if (columns.get(i).id == id) {
        return i;
      }
    }
    return -1;
  }

  /** These columns and all fields inside them, parents before children. */
  public static Stream<Column> flatten(List<Column> columns) {
    return columns.stream()
        .flatMap(column -> Stream.concat(Stream.of(column), flatten(column.children)));
  }

  /** The value in rows that were stored without this column. */
  public @Nullable Object initialValue() {
    return initialDefault == null ? null : ValueText.parse(type, initialDefault);
  }

  public Column withName(String newName) {
    return new Column(id, newName, type, children, nullable, initialDefault, defaultValue, comment);
  }

  public Column withChildren(List<Column> newChildren) {
    List<Field> fields =
        newChildren.stream().map(child -> new Field(child.name, child.type)).toList();
    Type nested = new Type(type.kind(), 0, 0, fields);
    return new Column(
        id, name, nested, newChildren, nullable, initialDefault, defaultValue, comment);
  }

  public Column withScalarType(Type newType, @Nullable String newInitialDefault) {
    return new Column(
        id, name, newType, children, nullable, newInitialDefault, defaultValue, comment);
  }

  public Column withNullable(boolean newNullable) {
    return new Column(id, name, type, children, newNullable, initialDefault, defaultValue, comment);
  }

  public Column withDefault(@Nullable ColumnDefault newDefault) {
    return new Column(id, name, type, children, nullable, initialDefault, newDefault, comment);
  }

  public Column withComment(@Nullable String newComment) {
    return new Column(id, name, type, children, nullable, initialDefault, defaultValue, newComment);
  }

  /** The types of the columns that hold values, by id. */
  public static SortedMap<Long, Type> leafTypes(List<Column> columns) {
    SortedMap<Long, Type> types = new TreeMap<>();
    for (Column column : columns) {
      if (column.type().isNested()) {
        types.putAll(leafTypes(column.children()));
      } else {
        types.put(column.id(), column.type());
      }
    }
    return types;
  }
}
