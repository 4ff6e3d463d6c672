package dev.pintail.load.internal.value;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.google.gson.JsonPrimitive;
import dev.pintail.model.Names;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Reads standard JSON into lists, maps and {@link Scalar}s. Numbers keep their text, and no key is
 * lost to a repeat of it.
 */
public final class Json {
  public static final int MAX_DEPTH = 255;

  public static final JsonFactory PARSERS =
      JsonFactory.builder()
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxNestingDepth(MAX_DEPTH)
                  .maxStringLength(Integer.MAX_VALUE)
                  .maxNameLength(Integer.MAX_VALUE)
                  .maxNumberLength(Integer.MAX_VALUE)
                  .build())
          .build();

  /** A string's content, or a number, a boolean or null as it was written. */
  record Scalar(JsonToken kind, String text) {}

  private Json() {}

  /** Empty unless the text is one array or object. */
  static Optional<Object> parseNested(String text) {
    try (JsonParser parser = PARSERS.createParser(text)) {
      parser.nextToken();
      Object value =
          parser.isExpectedStartArrayToken() || parser.isExpectedStartObjectToken()
              ? read(parser)
              : null;
      return Optional.ofNullable(parser.nextToken() == null ? value : null);
    } catch (IOException malformed) {
      return Optional.empty();
    }
  }

  /** Whether the text is one value. Kept as text, it loses nothing to a repeated key. */
  static boolean isValid(String text) {
    try (JsonParser parser = PARSERS.createParser(text)) {
      return parser.nextToken() != null && parser.skipChildren().nextToken() == null;
    } catch (IOException malformed) {
      return false;
    }
  }

  /** The value that starts at the current token. */
  public static Object read(JsonParser parser) throws IOException {
    if (parser.isExpectedStartArrayToken()) {
      List<Object> items = new ArrayList<>();
      while (parser.nextToken() != JsonToken.END_ARRAY) {
        items.add(read(parser));
      }
      return items;
    }
    if (!parser.isExpectedStartObjectToken()) {
      return new Scalar(parser.currentToken(), text(parser));
    }
    Map<String, Object> members = new LinkedHashMap<>();
    while (parser.nextToken() == JsonToken.FIELD_NAME) {
      String key = text(parser);
      parser.nextToken();
      if (members.put(key, read(parser)) != null) {
        throw CellReader.invalid("The key %s is given twice.".formatted(Names.quote(key)));
      }
    }
    return members;
  }

  /** Without spaces. Lakes hold digests of this form, so it must not change. */
  public static String print(Object value) {
    if (value instanceof Scalar scalar) {
      return scalar.kind == JsonToken.VALUE_STRING ? quote(scalar.text) : scalar.text;
    }
    return value instanceof List<?> items
        ? items.stream().map(Json::print).collect(joining(",", "[", "]"))
        : ((Map<?, ?>) value)
            .entrySet().stream()
                .map(member -> quote((String) member.getKey()) + ":" + print(member.getValue()))
                .collect(joining(",", "{", "}"));
  }

  static String quote(String text) {
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c < ' ' || c == '"' || c == '\\' || c == '\u2028' || c == '\u2029') {
        return new JsonPrimitive(text).toString();
      }
    }
    return '"' + text + '"';
  }

  private static String text(JsonParser parser) throws IOException {
    String text = parser.getText();
    if (Cells.isDamaged(text)) {
      throw CellReader.invalid(Cells.WRONG_ENCODING);
    }
    return text;
  }
}
