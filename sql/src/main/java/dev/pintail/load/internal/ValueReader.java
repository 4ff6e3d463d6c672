package dev.pintail.load.internal;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import dev.pintail.model.Field;
import dev.pintail.model.LakeException;
import dev.pintail.model.Names;
import dev.pintail.model.Type;
import dev.pintail.model.TypeKind;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Turns a column's values, each a String or a JsonElement, into those of a type of any nesting. */
final class ValueReader {
  private final Type type;
  private final LoadOptions options;
  private final CellReader cells;
  private final List<ValueReader> children = new ArrayList<>();
  private final Map<String, Integer> fieldIndexes = new HashMap<>();

  ValueReader(Type type, ColumnSurvey survey, LoadOptions options) {
    this.type = type;
    this.options = options;
    this.cells = new CellReader(options, survey);
    for (Field field : type.fields()) {
      ColumnSurvey inner =
          type.kind() == TypeKind.LIST
              ? survey.element
              : type.kind() == TypeKind.STRUCT ? survey.fields.get(field.name()) : null;
      fieldIndexes.put(Names.fold(field.name()), children.size());
      children.add(
          new ValueReader(
              field.type(), inner == null ? new ColumnSurvey(options) : inner, options));
    }
  }

  @Nullable Object read(@Nullable Object value) {
    return value instanceof String text
        ? fromText(text)
        : value instanceof JsonElement json ? fromJson(json) : null;
  }

  private @Nullable Object fromText(String raw) {
    if (options.isNull(raw)) {
      return null;
    }
    if (type.kind() == TypeKind.VARCHAR) {
      return raw;
    }
    if (type.kind() == TypeKind.BLOB) {
      return cells.read(type, raw);
    }
    String text = Cells.trim(raw);
    if (text.isEmpty()) {
      return null;
    }
    if (type.kind() == TypeKind.JSON) {
      if (!JsonTrees.isValid(text)) {
        throw mismatch(text);
      }
      return raw;
    }
    if (!type.isNested()) {
      return cells.read(type, text);
    }
    Optional<JsonElement> json = JsonTrees.parse(text).filter(tree -> !tree.isJsonPrimitive());
    return json.isPresent()
        ? fromJson(json.get())
        : CellReader.printed(type, text)
            .or(
                () ->
                    CellReader.printed(type.mapLeaves(leaf -> Type.VARCHAR), text)
                        .map(this::fromTextLeaves))
            .orElseThrow(() -> mismatch(text));
  }

  /** For a nested value whose scalars are not all spelled as SQL prints them. */
  private @Nullable Object fromTextLeaves(@Nullable Object value) {
    if (value instanceof List<?> list) {
      List<@Nullable Object> elements = new ArrayList<>();
      list.forEach(item -> elements.add(children.get(0).fromTextLeaves(item)));
      return elements;
    }
    if (!(value instanceof Map<?, ?> entries)) {
      return value instanceof String text ? fromText(text) : null;
    }
    Map<Object, @Nullable Object> converted = new LinkedHashMap<>();
    entries.forEach(
        (key, item) -> {
          if (type.kind() == TypeKind.MAP) {
            put(
                converted,
                children.get(0).fromTextLeaves(key),
                String.valueOf(key),
                children.get(1).fromTextLeaves(item));
          } else {
            converted.put(key, children.get(converted.size()).fromTextLeaves(item));
          }
        });
    return converted;
  }

  private @Nullable Object fromJson(JsonElement json) {
    if (json.isJsonNull()) {
      return null;
    }
    if (type.kind() == TypeKind.JSON) {
      return json.toString();
    }
    if (json instanceof JsonPrimitive value) {
      String text = value.getAsString();
      if (!value.isNumber() || !CellReader.isNumeric(type.kind())) {
        return fromText(text);
      }
      BigDecimal number = Numerals.read(text, LoadOptions.DecimalMark.POINT);
      if (number == null) {
        throw CellReader.wouldChange(text, type);
      }
      return CellReader.fitNumber(type, number, text);
    }
    if (type.kind() == TypeKind.VARCHAR) {
      return json.toString();
    }
    if (json instanceof JsonArray array && type.kind() == TypeKind.LIST) {
      List<@Nullable Object> elements = new ArrayList<>();
      array.forEach(item -> elements.add(children.get(0).fromJson(item)));
      return elements;
    }
    if (json instanceof JsonObject object && type.kind() == TypeKind.STRUCT) {
      return struct(object);
    }
    if (json instanceof JsonObject object && type.kind() == TypeKind.MAP) {
      return map(object);
    }
    throw mismatch(json.toString());
  }

  private Map<String, @Nullable Object> struct(JsonObject object) {
    Map<String, @Nullable Object> struct = new LinkedHashMap<>();
    type.fields().forEach(field -> struct.put(field.name(), null));
    Set<Integer> seen = new HashSet<>();
    for (Map.Entry<String, JsonElement> entry : object.entrySet()) {
      Integer index = fieldIndexes.get(Names.fold(entry.getKey()));
      if (index == null || !seen.add(index)) {
        throw CellReader.invalid(
            (index == null
                    ? "The column has no field %s. To add it, give --evolve."
                    : "The field %s is given twice.")
                .formatted(Names.quote(entry.getKey())));
      }
      struct.put(type.fields().get(index).name(), children.get(index).fromJson(entry.getValue()));
    }
    return struct;
  }

  private Object map(JsonObject object) {
    Map<Object, @Nullable Object> map = new LinkedHashMap<>();
    for (Map.Entry<String, JsonElement> entry : object.entrySet()) {
      put(
          map,
          children.get(0).fromText(entry.getKey()),
          entry.getKey(),
          children.get(1).fromJson(entry.getValue()));
    }
    return map;
  }

  private static void put(
      Map<Object, @Nullable Object> map,
      @Nullable Object key,
      String written,
      @Nullable Object value) {
    if (key == null || map.containsKey(key)) {
      throw CellReader.invalid("The key %s is missing or repeated.".formatted(Cells.show(written)));
    }
    map.put(key, value);
  }

  private LakeException mismatch(String text) {
    return CellReader.invalid("%s is not a %s.".formatted(Cells.show(text), type));
  }
}
