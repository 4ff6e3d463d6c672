package dev.pintail.bridge.internal.delta;

import static java.util.Objects.requireNonNull;

import dev.pintail.model.Type;
import dev.pintail.model.TypeKind;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The scalar types of Delta, by name. */
final class DeltaTypes {
  private static final Map<TypeKind, String> NAMES =
      Map.ofEntries(
          Map.entry(TypeKind.BOOLEAN, "boolean"),
          Map.entry(TypeKind.INT8, "byte"),
          Map.entry(TypeKind.INT16, "short"),
          Map.entry(TypeKind.INT32, "integer"),
          Map.entry(TypeKind.INT64, "long"),
          Map.entry(TypeKind.FLOAT32, "float"),
          Map.entry(TypeKind.FLOAT64, "double"),
          Map.entry(TypeKind.DATE, "date"),
          Map.entry(TypeKind.TIMESTAMP, "timestamp_ntz"),
          Map.entry(TypeKind.TIMESTAMPTZ, "timestamp"),
          Map.entry(TypeKind.VARCHAR, "string"),
          Map.entry(TypeKind.BLOB, "binary"));

  private DeltaTypes() {}

  static String nameOf(Type type) {
    return type.kind() == TypeKind.DECIMAL
        ? type.formatName()
        : requireNonNull(NAMES.get(type.kind()));
  }

  static Optional<Type> parse(String name) {
    if (name.startsWith("decimal(")) {
      return Type.fromFormatName(name, List.of());
    }
    return NAMES.entrySet().stream()
        .filter(entry -> entry.getValue().equals(name))
        .findAny()
        .map(entry -> Type.of(entry.getKey()));
  }
}
