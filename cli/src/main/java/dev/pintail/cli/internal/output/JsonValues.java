package dev.pintail.cli.internal.output;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import com.google.gson.JsonPrimitive;
import com.google.gson.Strictness;
import com.google.gson.stream.JsonReader;
import dev.pintail.model.Field;
import dev.pintail.model.Type;
import dev.pintail.model.TypeKind;
import dev.pintail.model.value.ValueText;
import java.io.StringReader;
import java.math.BigDecimal;
import java.sql.Array;
import java.sql.Blob;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.duckdb.DuckDBStruct;
import org.duckdb.JsonNode;
import org.jspecify.annotations.Nullable;

/**
 * Turns values into JSON. It works from their printed form, which is exact where JDBC's objects are
 * not, and uses the objects only for types whose printed form is ambiguous.
 */
final class JsonValues {
  private JsonValues() {}

  /** Gives the value that the column has in the current row. */
  static Function<Rows, JsonElement> reader(Rows.Column column, int index) {
    Optional<Type> outline = TypeNames.outline(column.type());
    if (outline.isEmpty()) {
      return rows -> ofObject(rows.object(index));
    }
    Type type = outline.get();
    Type allText = type.mapLeaves(leaf -> Type.VARCHAR);
    return rows -> {
      String text = rows.text(index);
      return ofPrinted(
          type, text != null && type.isNested() ? ValueText.parse(allText, text) : text);
    };
  }

  private static JsonElement ofPrinted(Type type, @Nullable Object value) {
    if (value == null) {
      return JsonNull.INSTANCE;
    }
    return switch (type.kind()) {
      case LIST -> array((List<?>) value, element -> ofPrinted(type.fieldType(0), element));
      case MAP ->
          object(
              (Map<?, ?>) value,
              key -> ofPrinted(type.fieldType(0), key),
              entry -> ofPrinted(type.fieldType(1), entry));
      case STRUCT -> {
        JsonObject struct = new JsonObject();
        for (Field field : type.fields()) {
          struct.add(field.name(), ofPrinted(field.type(), ((Map<?, ?>) value).get(field.name())));
        }
        yield struct;
      }
      case BOOLEAN -> new JsonPrimitive(value.equals("true"));
      case FLOAT64 -> number((String) value);
      default -> new JsonPrimitive((String) value);
    };
  }

  private static JsonElement ofObject(@Nullable Object value) {
    try {
      if (value == null) {
        return JsonNull.INSTANCE;
      } else if (value instanceof Boolean truth) {
        return new JsonPrimitive(truth);
      } else if (value instanceof Number) {
        return number(
            value instanceof BigDecimal decimal ? decimal.toPlainString() : value.toString());
      } else if (value instanceof JsonNode) {
        return document(value.toString());
      } else if (value instanceof Array array) {
        return array(Arrays.asList((Object[]) array.getArray()), JsonValues::ofObject);
      } else if (value instanceof DuckDBStruct struct) {
        return ofObject(struct.getMap());
      } else if (value instanceof Map<?, ?> map) {
        return object(map, JsonValues::ofObject, JsonValues::ofObject);
      } else if (value instanceof Blob blob) {
        return new JsonPrimitive(
            ValueText.format(Type.BLOB, blob.getBytes(1, (int) blob.length())));
      } else if (value instanceof Timestamp timestamp) {
        return new JsonPrimitive(
            ValueText.format(Type.of(TypeKind.TIMESTAMP_NS), timestamp.toLocalDateTime()));
      }
      return new JsonPrimitive(value.toString());
    } catch (SQLException e) {
      throw Rows.unreadable(e);
    }
  }

  private static JsonElement array(
      List<?> elements, Function<@Nullable Object, JsonElement> convert) {
    JsonArray array = new JsonArray();
    elements.forEach(element -> array.add(convert.apply(element)));
    return array;
  }

  private static JsonElement object(
      Map<?, ?> entries,
      Function<@Nullable Object, JsonElement> convertKey,
      Function<@Nullable Object, JsonElement> convertValue) {
    JsonObject object = new JsonObject();
    entries.forEach(
        (key, value) -> {
          JsonElement name = convertKey.apply(key);
          object.add(
              name.isJsonPrimitive() ? name.getAsString() : name.toString(),
              convertValue.apply(value));
        });
    return object;
  }

  private static JsonElement number(String text) {
    return switch (text) {
      case "nan", "-nan", "NaN" -> new JsonPrimitive("NaN");
      case "inf", "Infinity" -> new JsonPrimitive("Infinity");
      case "-inf", "-Infinity" -> new JsonPrimitive("-Infinity");
      default -> new JsonPrimitive(new Digits(text));
    };
  }

  /** DuckDB's JSON allows more than the standard does, such as NaN. Such a document stays text. */
  private static JsonElement document(String text) {
    JsonReader reader = new JsonReader(new StringReader(text));
    reader.setStrictness(Strictness.STRICT);
    try {
      return JsonParser.parseReader(reader);
    } catch (JsonParseException notStandard) {
      return new JsonPrimitive(text);
    }
  }

  /** Gson writes a number as its {@code toString} spells it. */
  private static final class Digits extends BigDecimal {
    private final String text;

    Digits(String text) {
      super(text);
      this.text = text;
    }

    @Override
    public String toString() {
      return text;
    }
  }
}
