package dev.pintail.sql.internal.query;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import com.google.gson.JsonPrimitive;
import com.google.gson.stream.JsonReader;
import dev.pintail.engine.internal.duckdb.EngineErrors;
import dev.pintail.engine.query.DuckConnection;
import dev.pintail.engine.query.SqlFault;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import java.io.StringReader;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** DuckDB's syntax trees, which it gives and takes as JSON. */
public final class Trees {
  static final String LOCATION = "query_location";
  static final String LENGTH = "query_location_length";
  private static final String SELECT = "SELECT ";
  private static final int MAX_CACHED_CHARS = 4 << 20;

  /** By the session's settings too, since some of them change what a text means. */
  private static final Cache<List<String>, String> PARSED =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(MAX_CACHED_CHARS)
          .weigher((List<String> key, String json) -> key.get(1).length() + json.length())
          .build();

  private static final Cache<String, String[]> PRINTED =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(MAX_CACHED_CHARS)
          .weigher((String json, String[] parts) -> json.length())
          .build();

  private final DuckConnection engine;
  private final LongTexts longTexts = new LongTexts();
  private boolean hasShortened;

  public Trees(DuckConnection engine) {
    this.engine = engine;
  }

  /**
   * The root node of a query; empty if DuckDB has no tree for it, as for a PIVOT that must first
   * look at the data.
   */
  public Optional<JsonObject> parse(String written) {
    String query = longTexts.hide(written);
    hasShortened |= query.length() != written.length();
    List<String> key = List.of(engine.settings().key(), query);
    String json = PARSED.getIfPresent(key);
    if (json == null) {
      json = engine.call("json_serialize_sql", query);
      PARSED.put(key, json);
    }
    JsonObject answer = read(json).getAsJsonObject();
    if (answer.get("error").getAsBoolean()) {
      if (text(answer, "error_type").equals("not implemented")) {
        return Optional.empty();
      }
      String message = text(answer, "error_message");
      throw new LakeException(
          EngineErrors.code("parser", message),
          "Parser Error: " + message,
          EngineErrors.fault(answer, query));
    }
    List<JsonObject> statements = objects(answer, "statements");
    return statements.size() == 1
        ? Optional.of(statements.get(0).getAsJsonObject("node"))
        : Optional.empty();
  }

  /** The tree that a query has under DuckDB's default settings, if the session's give another. */
  Optional<JsonObject> parseByDefault(String query) {
    return engine.settings().key().isEmpty()
        ? Optional.empty()
        : engine
            .settings()
            .withDefaults(() -> parse(query))
            .filter(tree -> !parse(query).equals(Optional.of(tree)));
  }

  public JsonObject parseExpression(String expression) {
    return parse(SELECT + "(" + expression + "\n)")
        .filter(node -> array(node, "select_list").size() == 1)
        .orElseThrow(
            () ->
                new LakeException(
                    ErrorCode.SYNTAX, "Parser Error: not an expression: " + expression))
        .getAsJsonArray("select_list")
        .get(0)
        .getAsJsonObject();
  }

  /** Applies to an expression a change that is made for queries. */
  static String asQuery(String expression, UnaryOperator<String> change) {
    String query = SELECT + "(" + expression + "\n) AS v";
    String changed = change.apply(query);
    return changed.equals(query)
        ? expression
        : "(" + changed.substring(SELECT.length(), changed.lastIndexOf(" AS v")) + ")";
  }

  /** Whether the places in a tree may be those of a shorter text than was given. */
  boolean hasShortened() {
    return hasShortened;
  }

  /** Takes a tree that this very object has parsed. */
  public String print(JsonObject node) {
    return longTexts.restore(printShort(node));
  }

  private String printShort(JsonObject node) {
    return deserialize(Comprehensions.printable(this, node));
  }

  private String deserialize(JsonObject node) {
    return engine.call(
        "json_deserialize_sql", "{\"error\":false,\"statements\":[{\"node\":" + node + "}]}");
  }

  /** The same for a tree that may come again, with another text in place of {@code marker}. */
  String print(JsonObject node, String marker) {
    // JSON text has no bare NUL.
    String key = engine.settings().key() + node.toString().replace(marker, "\0");
    String[] parts = PRINTED.getIfPresent(key);
    if (parts == null) {
      parts = printShort(node).split(marker, -1);
      PRINTED.put(key, parts);
    }
    return longTexts.restore(String.join(marker, parts));
  }

  public String printExpression(JsonObject expression) {
    return nameOf(Comprehensions.printable(this, expression));
  }

  /** The text after which DuckDB names the column of an expression. */
  String nameOf(JsonObject expression) {
    JsonObject node = parse(SELECT + "1").orElseThrow();
    JsonObject bare = expression.deepCopy();
    bare.addProperty("alias", "");
    node.getAsJsonArray("select_list").set(0, bare);
    return longTexts.restore(deserialize(node)).substring(SELECT.length());
  }

  boolean isBuiltIn(String function) {
    return EngineObjects.isBuiltIn(engine, function);
  }

  static JsonElement read(String json) {
    JsonReader reader = new JsonReader(new StringReader(json));
    reader.setNestingLimit(Integer.MAX_VALUE);
    return JsonParser.parseReader(reader);
  }

  /** A text property; empty if it is missing. */
  public static String text(JsonObject node, String key) {
    return node.get(key) instanceof JsonPrimitive value ? value.getAsString() : "";
  }

  public static JsonArray array(JsonObject node, String key) {
    return node.get(key) instanceof JsonArray value ? value : new JsonArray();
  }

  public static List<JsonObject> objects(JsonObject node, String key) {
    return array(node, key).asList().stream().map(JsonElement::getAsJsonObject).toList();
  }

  public static List<String> texts(JsonObject node, String key) {
    return array(node, key).asList().stream().map(JsonElement::getAsString).toList();
  }

  public static boolean is(JsonObject expression, String expressionClass) {
    return text(expression, "class").equals(expressionClass);
  }

  static boolean hasModifier(JsonObject query, String type) {
    return objects(query, "modifiers").stream()
        .anyMatch(modifier -> text(modifier, "type").equals(type));
  }

  /** Whether all these properties are missing, empty or false. */
  static boolean lacks(JsonObject node, String... keys) {
    return Stream.of(keys)
        .allMatch(
            key ->
                !(node.get(key) instanceof JsonObject)
                    && array(node, key).isEmpty()
                    && !text(node, key).equals("true"));
  }

  /** The parts of a table's or function's name. */
  public static List<String> path(JsonObject node) {
    return texts(node.getAsJsonObject("qualified_name"), "path").stream()
        .filter(part -> !part.isEmpty())
        .toList();
  }

  public static List<JsonObject> arguments(JsonObject function) {
    return objects(function, "arguments").stream()
        .map(argument -> argument.getAsJsonObject("expression"))
        .toList();
  }

  /**
   * The kind of a constant, such as STRING, INTEGER or NULL_LITERAL; empty for any other
   * expression.
   */
  public static String literalKind(JsonObject expression) {
    return is(expression, "CONSTANT") && expression.get("literal") instanceof JsonObject literal
        ? text(literal, "kind")
        : "";
  }

  public static String literalText(JsonObject constant) {
    return text(constant.getAsJsonObject("literal"), "text");
  }

  /** Visits a node and all nodes inside it. */
  public static void forEach(JsonElement element, Consumer<JsonObject> visitor) {
    if (element instanceof JsonObject node) {
      visitor.accept(node);
      node.asMap().values().forEach(child -> forEach(child, visitor));
    } else if (element instanceof JsonArray array) {
      array.forEach(child -> forEach(child, visitor));
    }
  }

  static boolean contains(JsonElement element, Predicate<JsonObject> test) {
    boolean[] found = {false};
    forEach(element, node -> found[0] |= test.test(node));
    return found[0];
  }

  static JsonArray toArray(List<String> texts) {
    JsonArray array = new JsonArray();
    texts.forEach(array::add);
    return array;
  }

  static void setPath(JsonObject node, List<String> path) {
    JsonObject name = new JsonObject();
    name.add("path", toArray(path));
    node.add("qualified_name", name);
    boolean isFunction = node.has("function_name");
    node.addProperty(isFunction ? "function_name" : "table_name", path.get(path.size() - 1));
    node.addProperty(
        isFunction ? "schema" : "schema_name", path.size() > 1 ? path.get(path.size() - 2) : "");
    if (node.has("is_operator")) {
      node.addProperty("is_operator", false);
    }
    node.addProperty(isFunction ? "catalog" : "catalog_name", path.size() > 2 ? path.get(0) : "");
  }

  /** Turns a node into another, and keeps its alias and its place in the text. */
  static void overwrite(JsonObject node, JsonObject replacement) {
    node.asMap().keySet().retainAll(Set.of("alias", LOCATION, LENGTH));
    replacement.asMap().forEach(node.asMap()::putIfAbsent);
  }

  /** The offset in bytes at which a node was written, or -1. */
  static long location(JsonObject node) {
    String offset = text(node, LOCATION);
    return offset.isEmpty() ? -1 : Long.parseUnsignedLong(offset);
  }

  /** Blames a node of the tree of {@code sql}. */
  static SqlFault faultAt(String sql, JsonObject node) {
    return new SqlFault(
        sql, location(node), node.has(LENGTH) ? node.get(LENGTH).getAsLong() : 0, "", "");
  }

  /** The parts of a column's name; none for any other expression. */
  static List<String> columnNames(JsonObject expression) {
    return texts(expression, "column_names");
  }

  /** Whether the node calls a function by name. */
  static boolean isCall(JsonObject node) {
    return (is(node, "FUNCTION") || is(node, "WINDOW")) && node.has("qualified_name");
  }
}
