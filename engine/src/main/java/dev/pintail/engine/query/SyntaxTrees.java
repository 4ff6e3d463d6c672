package dev.pintail.engine.query;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import com.google.gson.JsonPrimitive;
import com.google.gson.stream.JsonReader;
import dev.pintail.engine.internal.duckdb.DuckDb;
import dev.pintail.engine.internal.duckdb.EngineErrors;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.model.Names;
import java.io.StringReader;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** DuckDB's syntax trees, which it gives and takes as JSON, and what their nodes say. */
public class SyntaxTrees {
  private final DuckConnection connection;

  public SyntaxTrees(DuckConnection connection) {
    this.connection = connection;
  }

  /**
   * The root node of a query; empty if DuckDB has no tree for it, as for a PIVOT that must first
   * look at the data.
   */
  public Optional<JsonObject> parse(String query) {
    JsonObject answer = read(call("json_serialize_sql", query)).getAsJsonObject();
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

  public JsonObject parseExpression(String expression) {
    List<JsonObject> items =
        parse("SELECT (" + expression + "\n)")
            .map(node -> objects(node, "select_list"))
            .orElse(List.of());
    if (items.size() != 1) {
      throw ErrorCode.SYNTAX.error("Parser Error: not an expression: " + expression);
    }
    return items.get(0);
  }

  /** The query whose tree this is, given as JSON text. */
  public String toSql(String node) {
    return call(
        "json_deserialize_sql", "{\"error\":false,\"statements\":[{\"node\":" + node + "}]}");
  }

  /** Whether DuckDB or Pintail has a function of this name. */
  public boolean isBuiltIn(String function) {
    String name = Names.fold(function);
    return name.startsWith(Scope.PREFIX)
        || DuckDb.of(connection).syntax.builtIns(connection).contains(name);
  }

  private String call(String function, String text) {
    return DuckDb.of(connection).syntax.call(connection, function, text);
  }

  public static JsonElement read(String json) {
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

  /** Whether all these properties are missing, empty or false. */
  public static boolean lacks(JsonObject node, String... keys) {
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

  /** The conditions that are joined by AND, or else the condition itself. */
  public static List<JsonObject> conjuncts(JsonObject condition) {
    return text(condition, "type").equals("CONJUNCTION_AND")
        ? objects(condition, "children").stream().flatMap(part -> conjuncts(part).stream()).toList()
        : List.of(condition);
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

  /** The parts of a column's name; none for any other expression. */
  public static List<String> columnNames(JsonObject expression) {
    return texts(expression, "column_names");
  }
}
