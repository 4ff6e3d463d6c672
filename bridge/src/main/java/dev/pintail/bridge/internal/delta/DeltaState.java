package dev.pintail.bridge.internal.delta;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** A Delta table, as the actions that were applied so far have left it. */
final class DeltaState {
  private final DeltaPaths paths;

  long version = -1;
  JsonObject protocol = new JsonObject();
  JsonObject metadata = new JsonObject();

  /** The {@code add} of each live file, by absolute path. */
  final Map<String, JsonObject> files = new LinkedHashMap<>();

  /** The last {@code txn} of each application. */
  final Map<String, JsonObject> transactions = new TreeMap<>();

  DeltaState(DeltaPaths paths) {
    this.paths = paths;
  }

  /** Returns the paths of the files that were added, removed or given other deletes. */
  Set<String> apply(long newVersion, List<JsonObject> actions) {
    version = newVersion;
    Set<String> touched = new LinkedHashSet<>();
    // A file that gets another deletion vector is removed and added, in any order.
    for (JsonObject remove : ofKind(actions, "remove")) {
      String path = paths.resolve(Json.text(remove, "path"));
      files.remove(path);
      touched.add(path);
    }
    for (JsonObject add : ofKind(actions, "add")) {
      String path = paths.resolve(Json.text(add, "path"));
      files.put(path, add);
      touched.add(path);
    }
    ofKind(actions, "protocol").forEach(action -> protocol = action);
    ofKind(actions, "metaData").forEach(action -> metadata = action);
    ofKind(actions, "txn").forEach(action -> transactions.put(Json.text(action, "appId"), action));
    return touched;
  }

  Optional<String> property(String key) {
    return Json.findText(Json.object(metadata, "configuration"), key);
  }

  /** Without fields, if there is no table yet. */
  JsonObject schema() {
    return JsonParser.parseString(Json.findText(metadata, "schemaString").orElse("{}"))
        .getAsJsonObject();
  }

  /** The actions that give this state. */
  List<JsonObject> actions() {
    List<JsonObject> actions = new ArrayList<>();
    actions.add(Json.of("protocol", protocol));
    actions.add(Json.of("metaData", metadata));
    transactions.values().forEach(action -> actions.add(Json.of("txn", action)));
    files.values().forEach(action -> actions.add(Json.of("add", action)));
    return actions;
  }

  static List<JsonObject> ofKind(List<JsonObject> actions, String kind) {
    return actions.stream().flatMap(action -> Json.findObject(action, kind).stream()).toList();
  }
}
