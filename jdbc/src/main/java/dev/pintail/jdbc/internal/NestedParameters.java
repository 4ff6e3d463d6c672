package dev.pintail.jdbc.internal;

import dev.pintail.engine.query.DuckTypes;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.Field;
import dev.pintail.model.Type;
import dev.pintail.model.TypeKind;
import dev.pintail.model.value.ValueText;
import dev.pintail.sql.Parameter;
import java.sql.Array;
import java.sql.SQLException;
import java.sql.Struct;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Types the lists, maps and structs that are given as parameters, by their declared type or else by
 * what they hold.
 */
final class NestedParameters {
  private static final Type UNTYPED = Type.of(TypeKind.NULL);
  private static final int INT64_DIGITS = 19;

  private NestedParameters() {}

  static Parameter of(Object value) throws SQLException {
    if (value instanceof Array array) {
      List<Parameter> elements = each(elementsOf(array.getArray()));
      Optional<Type> declared =
          DuckTypes.parse(array.getBaseTypeName())
              .filter(type -> !type.contains(kind -> kind == TypeKind.VARIANT));
      return list(declared.isPresent() ? declared.get() : commonType(elements), elements);
    }
    if (value instanceof Collection<?> || value.getClass().isArray()) {
      List<Parameter> elements = each(elementsOf(value));
      return list(commonType(elements), elements);
    }
    if (value instanceof Struct struct) {
      return struct(struct);
    }
    if (value instanceof Map<?, ?> map) {
      List<Parameter> keys = each(map.keySet());
      List<Parameter> values = each(map.values());
      Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
      for (int i = 0; i < keys.size(); i++) {
        entries.put(keys.get(i).value(), values.get(i).value());
      }
      return Parameter.of(Type.map(commonType(keys), commonType(values)), entries);
    }
    throw SqlErrors.unsupported("parameters of " + value.getClass());
  }

  private static Parameter list(Type element, List<Parameter> elements) {
    return Parameter.of(
        Type.list(element), elements.stream().map(item -> valueFor(element, item)).toList());
  }

  private static Parameter struct(Struct struct) throws SQLException {
    String name = struct.getSQLTypeName();
    List<Parameter> attributes = each(Arrays.asList(struct.getAttributes()));
    Type type = DuckTypes.parse(name).orElse(UNTYPED);
    if (type.kind() != TypeKind.STRUCT || type.fields().size() != attributes.size()) {
      throw SqlErrors.invalidArgument(
          "%s is not a STRUCT with %s fields of lake types.".formatted(name, attributes.size()));
    }
    Map<String, @Nullable Object> values = new LinkedHashMap<>();
    for (int i = 0; i < attributes.size(); i++) {
      values.put(type.fields().get(i).name(), valueFor(type.fieldType(i), attributes.get(i)));
    }
    return Parameter.of(type, values);
  }

  /** The keys name the fields. */
  static Parameter struct(Map<?, ?> attributes) throws SQLException {
    List<Field> fields = new ArrayList<>();
    Map<String, @Nullable Object> values = new LinkedHashMap<>();
    for (Map.Entry<?, ?> attribute : attributes.entrySet()) {
      String name = String.valueOf(attribute.getKey());
      Parameter value =
          attribute.getValue() instanceof Map<?, ?> inner
              ? struct(inner)
              : ParameterValues.of(attribute.getValue());
      fields.add(new Field(name, value.type()));
      values.put(name, value.value());
    }
    return Parameter.of(Type.struct(fields), values);
  }

  /** As in SQL, text takes the type that it meets. */
  private static @Nullable Object valueFor(Type declared, Parameter item) {
    return item.value() instanceof String text ? ValueText.parse(declared, text) : item.value();
  }

  private static Collection<?> elementsOf(Object container) {
    if (container instanceof Collection<?> collection) {
      return collection;
    }
    return IntStream.range(0, java.lang.reflect.Array.getLength(container))
        .mapToObj(i -> java.lang.reflect.Array.get(container, i))
        .toList();
  }

  private static List<Parameter> each(Collection<?> values) throws SQLException {
    List<Parameter> typed = new ArrayList<>(values.size());
    for (Object value : values) {
      typed.add(ParameterValues.of(value));
    }
    return typed;
  }

  private static Type commonType(List<Parameter> items) {
    return items.stream()
        .filter(item -> item.value() != null)
        .map(Parameter::type)
        .reduce(UNTYPED, NestedParameters::wider);
  }

  private static Type wider(Type a, Type b) {
    if (a.equals(b) || b.equals(UNTYPED)) {
      return a;
    }
    if (a.equals(UNTYPED)) {
      return b;
    }
    if (a.kind() == b.kind() && a.isNested() && fieldNames(a).equals(fieldNames(b))) {
      List<Field> fields = new ArrayList<>();
      for (Field field : a.fields()) {
        fields.add(new Field(field.name(), wider(field.type(), b.fieldType(fields.size()))));
      }
      return new Type(a.kind(), 0, 0, fields);
    }
    if (a.kind().isInteger() && b.kind().isInteger()) {
      return a.kind().integerBits() > b.kind().integerBits() || a.kind().isUnsigned() ? a : b;
    }
    if (isNumber(a) && isNumber(b)) {
      int scale = Math.max(a.scale(), b.scale());
      return a.kind().isFloat() || b.kind().isFloat()
          ? Type.FLOAT64
          : Type.decimal(
              Math.min(Type.MAX_PRECISION, Math.max(wholeDigits(a), wholeDigits(b)) + scale),
              scale);
    }
    if (a.kind().isZonelessTimestamp() && b.kind().isZonelessTimestamp()) {
      return Type.of(TypeKind.TIMESTAMP_NS);
    }
    throw ErrorCode.INVALID_VALUE.error(
        "A list or map cannot mix %s and %s. For a struct, use createStruct or setObject with"
            + " Types.STRUCT.",
        a, b);
  }

  private static List<String> fieldNames(Type type) {
    return type.fields().stream().map(Field::name).toList();
  }

  private static boolean isNumber(Type type) {
    return type.kind().isInteger() || type.kind().isFloat() || type.kind() == TypeKind.DECIMAL;
  }

  private static int wholeDigits(Type number) {
    if (number.kind() == TypeKind.DECIMAL) {
      return number.precision() - number.scale();
    }
    return number.kind().integerBits() > Long.SIZE ? Type.MAX_PRECISION : INT64_DIGITS;
  }
}
