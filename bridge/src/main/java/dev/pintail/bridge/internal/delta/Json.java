package dev.pintail.bridge.internal.delta;

import com.google.gson.Gson;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import java.util.List;
import java.util.Optional;

/** Reads and builds the objects of a Delta log, in which null is the same as absent. */
final class Json {
  private static final Gson GSON = new Gson();

  private Json() {}

  /** An object of names and values, in turn. */
  static JsonObject of(Object... members) {
    JsonObject object = new JsonObject();
    for (int i = 0; i < members.length; i += 2) {
      Object value = members[i + 1];
      object.add(
          (String) members[i], value instanceof JsonElement json ? json : GSON.toJsonTree(value));
    }
    return object;
  }

  static Optional<JsonElement> find(JsonObject object, String name) {
    return Optional.ofNullable(object.get(name)).filter(value -> !value.isJsonNull());
  }

  static JsonElement require(JsonObject object, String name) {
    return find(object, name)
        .orElseThrow(() -> new JsonParseException("\"%s\" is missing".formatted(name)));
  }

  static String text(JsonObject object, String name) {
    return require(object, name).getAsString();
  }

  static Optional<String> findText(JsonObject object, String name) {
    return find(object, name).map(JsonElement::getAsString);
  }

  static Optional<JsonObject> findObject(JsonObject object, String name) {
    return find(object, name).map(JsonElement::getAsJsonObject);
  }

  /** Empty if it is absent. */
  static JsonObject object(JsonObject object, String name) {
    return findObject(object, name).orElseGet(JsonObject::new);
  }

  /** Empty if it is absent. */
  static List<JsonElement> list(JsonObject object, String name) {
    return find(object, name).map(array -> array.getAsJsonArray().asList()).orElse(List.of());
  }

  static List<String> texts(JsonObject object, String name) {
    return list(object, name).stream().map(JsonElement::getAsString).toList();
  }
}
