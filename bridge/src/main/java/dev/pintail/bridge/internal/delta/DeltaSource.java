package dev.pintail.bridge.internal.delta;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import dev.pintail.bridge.internal.source.Deletes;
import dev.pintail.bridge.internal.source.SourceColumn;
import dev.pintail.bridge.internal.source.SourceFile;
import dev.pintail.bridge.internal.source.SourceTable;
import dev.pintail.bridge.internal.source.SourceVersion;
import dev.pintail.bridge.internal.view.Workbench;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.Names;
import dev.pintail.model.Type;
import dev.pintail.model.TypeKind;
import dev.pintail.model.file.StoredFile;
import dev.pintail.scan.DeletionVectors;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.roaringbitmap.RoaringBitmap;

/** Reads a Delta table for an import. */
public final class DeltaSource {
  private static final int MAX_READER_VERSION = 3;
  private static final Set<String> KNOWN_FEATURES =
      Set.of(
          "columnMapping",
          "deletionVectors",
          "timestampNtz",
          "typeWidening",
          "typeWidening-preview",
          "v2Checkpoint",
          "vacuumProtocolCheck",
          "variantType",
          "variantType-preview");

  private final DeltaPaths paths;
  private final DeltaState state;
  private final List<SourceVersion> versions = new ArrayList<>();
  private List<SourceColumn> columns = List.of();

  private DeltaSource(DeltaPaths paths) {
    this.paths = paths;
    this.state = new DeltaState(paths);
  }

  /** Whether a directory, which is absolute and ends in a slash, has a Delta log. */
  public static boolean isTable(Workbench bench, String root) {
    return !new DeltaLog(new DeltaPaths(bench, root)).isEmpty();
  }

  public static SourceTable read(Workbench bench, String root, boolean withHistory) {
    DeltaSource source = new DeltaSource(new DeltaPaths(bench, root));
    DeltaLog log = new DeltaLog(source.paths);
    if (log.isEmpty()) {
      throw ErrorCode.NOT_FOUND.error(
          "\"%s\" is not a Delta table: it has no commit in %s.", root, DeltaLog.DIRECTORY);
    }
    log.replay(
        withHistory,
        (version, written, actions) -> {
          Set<String> touched = source.state.apply(version, actions);
          boolean newest = version == log.newest();
          if (!source.versions.isEmpty()) {
            source.addVersion(written, touched, !DeltaState.ofKind(actions, "metaData").isEmpty());
          } else if (newest || (withHistory && source.hasColumns())) {
            source.addVersion(written, source.state.files.keySet(), true);
          }
        });
    return new SourceTable(
        root, Json.findText(source.state.metadata, "description").orElse(null), source.versions);
  }

  /** A table may be created before its columns are known. */
  private boolean hasColumns() {
    return !Json.list(state.schema(), "fields").isEmpty();
  }

  private void addVersion(Instant written, Set<String> touched, boolean redefined) {
    requireReadable();
    if (redefined) {
      if (!hasColumns()) {
        throw ErrorCode.UNSUPPORTED.error(
            "Version %s of the Delta table \"%s\" has no columns, which is not supported.",
            state.version, paths.root());
      }
      columns = fields(state.schema(), "");
    }
    List<SourceFile> changed = new ArrayList<>();
    Set<String> removed = new HashSet<>();
    for (String path : touched) {
      JsonObject add = state.files.get(path);
      if (add == null) {
        removed.add(path);
      } else {
        changed.add(file(path, add));
      }
    }
    versions.add(
        new SourceVersion(
            "Delta version " + state.version,
            Map.of(
                "delta_version", Long.toString(state.version), "committed_at", written.toString()),
            columns,
            changed,
            removed));
  }

  private void requireReadable() {
    int version = Json.require(state.protocol, "minReaderVersion").getAsInt();
    Optional<String> unknown =
        version > MAX_READER_VERSION
            ? Optional.of("reader version " + version)
            : Json.texts(state.protocol, "readerFeatures").stream()
                .filter(feature -> !KNOWN_FEATURES.contains(feature))
                .findFirst()
                .map(feature -> "the feature " + feature);
    if (unknown.isPresent()) {
      throw ErrorCode.UNSUPPORTED.error(
          "The Delta table \"%s\" needs %s, which is not supported.", paths.root(), unknown.get());
    }
  }

  private List<SourceColumn> fields(JsonObject struct, String prefix) {
    String mode = Names.fold(state.property(DeltaSchema.MAPPING_MODE).orElse("none"));
    List<SourceColumn> fields = new ArrayList<>();
    for (JsonElement element : Json.require(struct, "fields").getAsJsonArray()) {
      JsonObject field = element.getAsJsonObject();
      JsonObject metadata = Json.object(field, "metadata");
      String name = Json.text(field, "name");
      String stored = mode.equals("none") ? name : Json.text(metadata, DeltaSchema.PHYSICAL_NAME);
      List<SourceColumn> children = children(Json.require(field, "type"), prefix + name);
      fields.add(
          new SourceColumn(
              Names.fold(stored),
              name,
              type(Json.require(field, "type"), children, prefix + name),
              children,
              mode.equals("id") ? (Long) Json.require(metadata, DeltaSchema.ID).getAsLong() : null,
              List.of(stored),
              !Json.require(field, "nullable").getAsBoolean(),
              null,
              Json.findText(metadata, "comment").orElse(null)));
    }
    return fields;
  }

  private List<SourceColumn> children(JsonElement type, String path) {
    if (!(type instanceof JsonObject nested)) {
      return List.of();
    }

    return switch (kindOf(nested, path)) {
      case LIST -> List.of(part(nested, "element", path));
      case MAP -> List.of(part(nested, "key", path), part(nested, "value", path));
      default -> fields(nested, path + ".");
    };
  }

  private SourceColumn part(JsonObject nested, String name, String path) {
    JsonElement json = Json.require(nested, name + "Type");
    List<SourceColumn> children = children(json, path);
    Type type = type(json, children, path);
    return new SourceColumn(name, name, type, children, null, List.of(), false, null, null);
  }

  private static Type type(JsonElement type, List<SourceColumn> children, String path) {
    return type instanceof JsonObject nested
        ? SourceColumn.nested(kindOf(nested, path), children)
        : DeltaTypes.parse(type.getAsString())
            .orElseThrow(() -> SourceColumn.unsupportedType(path, type.getAsString()));
  }

  private static TypeKind kindOf(JsonObject nested, String path) {
    String name = Json.text(nested, "type");
    return switch (name) {
      case "struct" -> TypeKind.STRUCT;
      case "array" -> TypeKind.LIST;
      case "map" -> TypeKind.MAP;
      default -> throw SourceColumn.unsupportedType(path, name);
    };
  }

  private SourceFile file(String path, JsonObject add) {
    Map<String, Optional<String>> constants = new HashMap<>();
    JsonObject values = Json.object(add, "partitionValues");
    for (String name : Json.texts(state.metadata, "partitionColumns")) {
      SourceColumn column =
          columns.stream()
              .filter(own -> own.name().equalsIgnoreCase(name))
              .findFirst()
              .orElse(null);
      if (column == null) {
        throw new JsonParseException(
            "the partition column \"%s\" is not in the schema".formatted(name));
      }
      constants.put(
          column.key(),
          values.keySet().stream()
              .filter(column.namesInFiles().get(0)::equalsIgnoreCase)
              .findFirst()
              .flatMap(key -> Json.findText(values, key))
              .flatMap(text -> DeltaTypes.partitionValue(column.type(), text)));
    }
    return new SourceFile(
        new StoredFile(path, Json.require(add, "size").getAsLong(), null, null),
        constants,
        true,
        Json.findObject(add, "deletionVector").map(this::vector).stream().toList());
  }

  private Deletes vector(JsonObject descriptor) {
    String place = Json.text(descriptor, "pathOrInlineDv");
    int size = Json.require(descriptor, "sizeInBytes").getAsInt();
    String kind = Json.text(descriptor, "storageType");
    if (kind.equals("i")) {
      byte[] blob = DeletionVectors.frame(Arrays.copyOf(Z85.decode(place), size));
      RoaringBitmap positions = DeletionVectors.decode(ByteBuffer.wrap(blob), paths.log());
      return new Deletes(place, null, file -> positions);
    }
    int name = Math.max(0, place.length() - Z85.UUID_LENGTH);
    return Deletes.vector(
        paths.bench().storage(),
        kind.equals("u")
            ? paths.vectorFile(place.substring(0, name), Z85.decodeUuid(place.substring(name)))
            : paths.resolve(place),
        Json.find(descriptor, "offset").map(JsonElement::getAsLong).orElse(0L),
        size + 2 * Integer.BYTES);
  }
}
