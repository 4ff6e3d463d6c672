package dev.pintail.engine.internal.read;

import dev.pintail.engine.internal.parquet.ParquetSchemas.TopColumn;
import dev.pintail.engine.query.DuckTypes;
import dev.pintail.engine.query.Scope;
import dev.pintail.model.Column;
import dev.pintail.model.ColumnSpec;
import dev.pintail.model.Type;
import dev.pintail.model.TypeKind;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * Only a struct's fields tell in a file whether it is NULL. If a file has none of those that an
 * inner struct has now, DuckDB takes it never to be NULL, so a dropped field is read with it.
 */
final class DroppedFields {
  private DroppedFields() {}

  /** A struct's first field gets the id after its own, and is in every file until it is dropped. */
  static boolean mightBeNeeded(Column column) {
    return Column.flatten(column.children())
        .anyMatch(
            inner ->
                inner.type().kind() == TypeKind.STRUCT
                    && Column.indexOf(inner.children(), inner.id() + 1) < 0);
  }

  /** The column, with enough dropped fields for each of its structs to have one in every file. */
  static Column addTo(Column column, Collection<List<TopColumn>> schemas) {
    Column widened = column;
    for (TopColumn stored : schemas.stream().flatMap(List::stream).distinct().toList()) {
      if (Objects.equals(stored.fieldId(), column.id())) {
        Iterator<Long> ids =
            Stream.concat(Stream.of(column.id()), stored.innerIds().stream()).iterator();
        Type type = DuckTypes.parse(stored.typeName()).orElse(Type.VARCHAR);
        ColumnSpec spec = ColumnSpec.of(column.name(), type);
        widened = addTo(widened, Column.create(spec, () -> ids.hasNext() ? ids.next() : -1));
      }
    }
    return widened;
  }

  private static Column addTo(Column column, Column stored) {
    if (!column.type().isNested() || column.type().kind() != stored.type().kind()) {
      return column;
    }
    List<Column> children = new ArrayList<>();
    boolean shared = false;
    for (Column child : column.children()) {
      int index = Column.indexOf(stored.children(), child.id());
      children.add(index < 0 ? child : addTo(child, stored.children().get(index)));
      shared |= index >= 0;
    }
    if (!shared && column.type().kind() == TypeKind.STRUCT) {
      children.add(renamed(witness(stored.children().get(0))));
    }
    return column.withChildren(children);
  }

  /** The least of a field that can be read, in a type that every version of it casts to. */
  private static Column witness(Column field) {
    return switch (field.type().kind()) {
      case STRUCT -> field.withChildren(List.of(renamed(witness(field.children().get(0)))));
      case LIST, MAP ->
          field.withChildren(field.children().stream().map(DroppedFields::witness).toList());
      case VARIANT -> field;
      default -> field.withScalarType(Type.VARCHAR, null);
    };
  }

  private static Column renamed(Column field) {
    return field.withName(Scope.PREFIX + field.id());
  }
}
