package dev.pintail.engine.internal.read;

import dev.pintail.model.Column;
import dev.pintail.model.Field;
import dev.pintail.model.Names;
import dev.pintail.model.Type;
import dev.pintail.model.TypeKind;
import dev.pintail.model.file.NameMapping;
import dev.pintail.model.value.DuckSql;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;

/**
 * A column of a file that is read by name. It is first cast to a type with the file's field names,
 * as that works however the file spells its lists, and then renamed.
 */
public record MappedColumn(Column column, NameMapping.Entry entry) {
  public Type typeInFile() {
    Type type = column.type();
    if (!type.isNested() || isUntyped()) {
      return type;
    }
    List<Field> fields = new ArrayList<>();
    for (Column child : column.children()) {
      child(child)
          .ifPresent(mapped -> fields.add(new Field(nameInFile(mapped), mapped.typeInFile())));
    }
    // Of a struct without any field that is wanted, only whether it is NULL counts. Its text tells.
    return fields.isEmpty() ? Type.VARCHAR : new Type(type.kind(), 0, 0, fields);
  }

  /** Turns a value of {@link #typeInFile} into one of the column's type. */
  String rename(String value) {
    if (isUntyped() || (typeInFile().equals(column.type()) && isComplete())) {
      return value;
    }
    String item = "item" + column.id();
    List<Column> children = column.children();
    return switch (column.type().kind()) {
      case LIST ->
          "list_transform(%s, lambda %s: %s)"
              .formatted(value, item, child(children.get(0)).orElseThrow().rename(item));
      case MAP ->
          "map_from_entries(list_transform(map_entries(%s), lambda %s: %s))"
              .formatted(value, item, pack(item));
      default -> "CASE WHEN %s IS NOT NULL THEN %s END".formatted(value, pack(value));
    };
  }

  private String pack(String struct) {
    StringJoiner fields = new StringJoiner(", ", "struct_pack(", ")");
    for (Column child : column.children()) {
      MappedColumn mapped = child(child).orElse(null);
      String value =
          mapped == null
              ? DuckSql.literal(child.type(), child.initialValue())
              : mapped.rename(
                  "struct_extract(%s, %s)".formatted(struct, DuckSql.literal(nameInFile(mapped))));
      fields.add(Names.quote(child.name()) + " := " + value);
    }
    return fields.toString();
  }

  private String nameInFile(MappedColumn child) {
    return column.type().kind() == TypeKind.STRUCT ? child.entry.sourceName() : child.column.name();
  }

  /** A list or map without its parts is in the file as a column that holds only NULL. */
  private boolean isUntyped() {
    return column.type().kind() != TypeKind.STRUCT && entry.children().isEmpty();
  }

  private boolean isComplete() {
    return column.children().stream()
        .allMatch(child -> child(child).filter(MappedColumn::isComplete).isPresent());
  }

  private Optional<MappedColumn> child(Column child) {
    return NameMapping.find(entry.children(), child.id())
        .map(found -> new MappedColumn(child, found));
  }
}
