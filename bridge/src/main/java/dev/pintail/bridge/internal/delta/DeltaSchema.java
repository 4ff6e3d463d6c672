package dev.pintail.bridge.internal.delta;

import static java.util.Objects.requireNonNull;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import dev.pintail.bridge.internal.view.Part;
import dev.pintail.bridge.internal.view.TableView;
import dev.pintail.model.Column;
import dev.pintail.model.Type;
import dev.pintail.model.TypeKind;
import dev.pintail.model.file.ExternalFile;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The Delta schema of a view, and the features that readers need for it. */
final class DeltaSchema {
  static final String ID = "delta.columnMapping.id";
  static final String PHYSICAL_NAME = "delta.columnMapping.physicalName";
  static final String MAPPING_MODE = "delta.columnMapping.mode";

  /** Stands in for {@link #ID}, which readers reject in a table without column mapping. */
  private static final String LAKE_ID = "pintail.id";

  /** Delta allows these in a name only with column mapping. */
  private static final Pattern SPECIAL = Pattern.compile("[ ,;{}()\\n\\t=]");

  private final TableView view;
  private final boolean mapped;

  /** By column id, the narrower types that files have. */
  private final Map<Long, Set<String>> narrower = new HashMap<>();

  DeltaSchema(TableView view, boolean wasMapped) {
    this.view = view;
    List<String> names = Column.flatten(view.columns()).map(Column::name).toList();
    this.mapped =
        wasMapped
            || names.stream().anyMatch(name -> SPECIAL.matcher(name).find())
            || !names.equals(Column.flatten(view.storedColumns()).map(Column::name).toList());
    for (Part part : view.parts()) {
      ExternalFile footer = part.footer();
      for (TableView.Leaf leaf : footer == null ? List.<TableView.Leaf>of() : view.leaves(footer)) {
        Type found = requireNonNull(leaf.node().type());
        if (!found.equals(leaf.column().type())) {
          narrowerThan(leaf.column().id()).add(DeltaTypes.nameOf(found));
        }
      }
    }
  }

  /** By column id, the names that a schema of {@link #json} looks for in files. */
  static Map<Long, String> storedNames(JsonObject schema) {
    Map<Long, String> names = new HashMap<>();
    forEachField(schema, (id, field) -> names.put(id, storedName(field)));
    return names;
  }

  private static String storedName(JsonObject field) {
    return Json.findText(Json.object(field, "metadata"), PHYSICAL_NAME)
        .orElse(Json.text(field, "name"));
  }

  /** Keeps what an earlier schema of the same columns knew about files that were not read again. */
  void keepTypeChanges(JsonObject schema) {
    forEachField(
        schema,
        (id, field) ->
            Json.list(Json.object(field, "metadata"), "delta.typeChanges")
                .forEach(
                    change ->
                        narrowerThan(id).add(Json.text(change.getAsJsonObject(), "fromType"))));
  }

  boolean isMapped() {
    return mapped;
  }

  Set<String> features() {
    Set<String> features = new TreeSet<>();
    if (mapped) {
      features.add("columnMapping");
    }
    if (!narrower.isEmpty()) {
      features.add("typeWidening");
    }
    if (Column.flatten(view.columns())
        .anyMatch(column -> column.type().kind() == TypeKind.TIMESTAMP)) {
      features.add("timestampNtz");
    }
    return features;
  }

  JsonObject json() {
    return struct(view.columns(), view.storedColumns());
  }

  private Set<String> narrowerThan(long id) {
    return narrower.computeIfAbsent(id, unused -> new TreeSet<>());
  }

  private JsonObject struct(List<Column> columns, List<Column> stored) {
    JsonArray fields = new JsonArray();
    for (int i = 0; i < columns.size(); i++) {
      Column column = columns.get(i);
      JsonObject metadata =
          mapped
              ? Json.of(ID, column.id(), PHYSICAL_NAME, stored.get(i).name())
              : Json.of(LAKE_ID, column.id());
      if (column.comment() != null) {
        metadata.addProperty("comment", column.comment());
      }
      JsonArray changes = new JsonArray();
      for (String from : narrower.getOrDefault(column.id(), Set.of())) {
        changes.add(Json.of("fromType", from, "toType", DeltaTypes.nameOf(column.type())));
      }
      if (!changes.isEmpty()) {
        metadata.add("delta.typeChanges", changes);
      }
      JsonElement type = type(column, stored.get(i));
      fields.add(
          Json.of("name", column.name(), "type", type, "nullable", true, "metadata", metadata));
    }
    return Json.of("type", "struct", "fields", fields);
  }

  private JsonElement type(Column column, Column stored) {
    IntFunction<JsonElement> child = i -> type(column.children().get(i), stored.children().get(i));
    return switch (column.type().kind()) {
      case STRUCT -> struct(column.children(), stored.children());
      case LIST -> Json.of("type", "array", "elementType", child.apply(0), "containsNull", true);
      case MAP -> {
        JsonObject map =
            Json.of("type", "map", "keyType", child.apply(0), "valueType", child.apply(1));
        map.addProperty("valueContainsNull", true);
        yield map;
      }
      default -> new JsonPrimitive(DeltaTypes.nameOf(column.type()));
    };
  }

  private static void forEachField(JsonElement type, BiConsumer<Long, JsonObject> action) {
    if (type instanceof JsonObject nested) {
      Stream.of("elementType", "keyType", "valueType")
          .flatMap(name -> Json.find(nested, name).stream())
          .forEach(inner -> forEachField(inner, action));
      for (JsonElement element : Json.list(nested, "fields")) {
        JsonObject field = element.getAsJsonObject();
        JsonObject metadata = Json.object(field, "metadata");
        action.accept(Json.require(metadata, metadata.has(ID) ? ID : LAKE_ID).getAsLong(), field);
        forEachField(Json.require(field, "type"), action);
      }
    }
  }
}
