package dev.pintail.load.internal.value;

import com.fasterxml.jackson.core.JsonToken;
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
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Turns a column's values, each a String or one of {@link Json}'s, into those of a type of any
 * nesting.
 */
public final class ValueReader {
  private final Type type;
  private final LoadOptions options;
  private final CellReader cells;
  private final List<ValueReader> children = new ArrayList<>();
  private final Map<String, Integer> fieldIndexes = new HashMap<>();

  public ValueReader(Type type, ColumnSurvey survey) {
    this.type = type;
    this.options = survey.options;
    this.cells = new CellReader(options, survey.marks(), survey.orders());
    for (Field field : type.fields()) {
      ColumnSurvey inner =
          type.kind() == TypeKind.LIST
              ? survey.element
              : type.kind() == TypeKind.STRUCT ? survey.fields.get(field.name()) : null;
      fieldIndexes.put(Names.fold(field.name()), children.size());
      children.add(
          new ValueReader(field.type(), inner == null ? new ColumnSurvey(options) : inner));
    }
  }

  public @Nullable Object read(@Nullable Object value) {
    if (value == null) {
      return null;
    }
    if (value instanceof String text) {
      return fromText(text);
    }
    if (value instanceof Json.Scalar scalar) {
      return fromScalar(scalar);
    }
    TypeKind kind = type.kind();
    if (kind == TypeKind.JSON || kind == TypeKind.VARCHAR) {
      return Json.print(value);
    }
    if (value instanceof List<?> items && kind == TypeKind.LIST) {
      return items.stream().map(children.get(0)::read).toList();
    }
    if (value instanceof Map<?, ?> object && (kind == TypeKind.STRUCT || kind == TypeKind.MAP)) {
      return kind == TypeKind.STRUCT ? struct(object) : map(object);
    }
    throw mismatch(Json.print(value));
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
      if (!Json.isValid(text)) {
        throw mismatch(text);
      }
      return raw;
    }
    if (!type.isNested()) {
      return cells.read(type, text);
    }

    // The last is for a value whose scalars are not all spelled as SQL prints them.
    return Json.parseNested(text)
        .map(this::read)
        .or(() -> CellReader.printed(type, text))
        .or(() -> CellReader.printed(type.mapLeaves(leaf -> Type.VARCHAR), text).map(this::read))
        .orElseThrow(() -> mismatch(text));
  }

  private @Nullable Object fromScalar(Json.Scalar value) {
    String text = value.text();
    if (value.kind() == JsonToken.VALUE_NULL) {
      return null;
    }
    if (type.kind() == TypeKind.JSON) {
      return Json.print(value);
    }
    if (!value.kind().isNumeric() || !CellReader.isNumeric(type.kind())) {
      return fromText(text);
    }
    BigDecimal number = Numerals.read(text, LoadOptions.DecimalMark.POINT);
    if (number == null) {
      throw CellReader.wouldChange(text, type);
    }
    return CellReader.fitNumber(type, number, text);
  }

  private Map<String, @Nullable Object> struct(Map<?, ?> object) {
    Map<String, @Nullable Object> struct = new LinkedHashMap<>();
    type.fields().forEach(field -> struct.put(field.name(), null));
    Set<Integer> seen = new HashSet<>();
    for (Map.Entry<?, ?> entry : object.entrySet()) {
      String key = (String) entry.getKey();
      Integer index = fieldIndexes.get(Names.fold(key));
      if (index == null || !seen.add(index)) {
        throw CellReader.invalid(
            (index == null
                    ? "The column has no field %s. To add it, give --evolve."
                    : "The field %s is given twice.")
                .formatted(Names.quote(key)));
      }
      struct.put(type.fields().get(index).name(), children.get(index).read(entry.getValue()));
    }
    return struct;
  }

  private Object map(Map<?, ?> object) {
    Map<Object, @Nullable Object> map = new LinkedHashMap<>();
    object.forEach(
        (written, value) -> {
          Object key = children.get(0).read(written);
          if (key == null || map.containsKey(key)) {
            throw CellReader.invalid(
                "The key %s is missing or repeated."
                    .formatted(Cells.show(String.valueOf(written))));
          }
          map.put(key, children.get(1).read(value));
        });
    return map;
  }

  private LakeException mismatch(String text) {
    return CellReader.invalid("%s is not a %s.".formatted(Cells.show(text), type));
  }
}
