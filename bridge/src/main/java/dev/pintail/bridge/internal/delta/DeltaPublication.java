package dev.pintail.bridge.internal.delta;

import static java.util.Objects.requireNonNull;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.pintail.bridge.internal.view.Format;
import dev.pintail.bridge.internal.view.Part;
import dev.pintail.bridge.internal.view.Publication;
import dev.pintail.bridge.internal.view.TableView;
import dev.pintail.bridge.internal.view.TableView.Previous;
import dev.pintail.bridge.internal.view.TableViews;
import dev.pintail.bridge.internal.view.Workbench;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.Table;
import dev.pintail.model.file.ExternalFile;
import dev.pintail.model.value.DuckSql;
import dev.pintail.scan.DeletionVectors;
import dev.pintail.scan.LakeReader;
import dev.pintail.storage.Parallel;
import dev.pintail.storage.Storage;
import java.io.IOException;
import java.io.Writer;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;

/** A Delta log over a lake's files. */
public final class DeltaPublication implements Publication {
  private static final String DERIVED = "_pintail/delta";

  /** Below the root. */
  public static final String DERIVED_DIRECTORY = DERIVED + "/";

  private static final String APPLICATION = "pintail";
  private static final String SHAPE = "pintail.shape";

  /**
   * No Delta writer knows this feature, so each refuses the table. That includes VACUUM, which
   * would delete every file of the lake that the newest version does not list.
   */
  private static final String READ_ONLY = "pintailReadOnly";

  private static final int CHECKPOINT_INTERVAL = 10;
  private static final byte VECTOR_FILE_VERSION = 1;
  private static final String CHECKPOINT_COLUMNS =
      """
      {protocol: 'STRUCT(minReaderVersion INTEGER, minWriterVersion INTEGER, readerFeatures VARCHAR[], writerFeatures VARCHAR[])',
       metaData: 'STRUCT(id VARCHAR, name VARCHAR, description VARCHAR, format STRUCT(provider VARCHAR, options MAP(VARCHAR, VARCHAR)), schemaString VARCHAR, partitionColumns VARCHAR[], configuration MAP(VARCHAR, VARCHAR), createdTime BIGINT)',
       txn: 'STRUCT(appId VARCHAR, version BIGINT, lastUpdated BIGINT)',
       add: 'STRUCT(path VARCHAR, partitionValues MAP(VARCHAR, VARCHAR), size BIGINT, modificationTime BIGINT, dataChange BOOLEAN, stats VARCHAR, deletionVector STRUCT(storageType VARCHAR, pathOrInlineDv VARCHAR, "offset" INTEGER, sizeInBytes INTEGER, cardinality BIGINT))',
       remove: 'STRUCT(path VARCHAR, deletionTimestamp BIGINT, dataChange BOOLEAN)'}
      """;

  private final Workbench bench;
  private final DeltaPaths paths;
  private final DeltaState state;
  private final NavigableMap<Long, List<JsonObject>> prepared = new TreeMap<>();

  /** {@code root} is absolute, and ends in a slash. */
  public DeltaPublication(Workbench bench, String root) {
    this.bench = bench;
    this.paths = new DeltaPaths(bench, root);
    this.state = new DeltaState(paths);
    new DeltaLog(paths).replay(false, (version, written, actions) -> state.apply(version, actions));
    if (state.version >= 0 && state.property(SHAPE).isEmpty()) {
      throw ErrorCode.ALREADY_EXISTS.error(
          "\"%s\" is the log of a Delta table that Pintail did not publish. Move it away first.",
          paths.log());
    }
  }

  /** The directories that hold all that is published at a root, and nothing else. */
  public static List<String> directories(String root) {
    return List.of(root + DeltaLog.DIRECTORY, root + DERIVED_DIRECTORY);
  }

  @Override
  public long snapshotId() {
    JsonObject last = state.transactions.get(APPLICATION);
    return last == null ? -1 : Json.require(last, "version").getAsLong();
  }

  @Override
  public TableView add(LakeReader reader, Table table) {
    Map<String, Long> sizes = new HashMap<>();
    state.files.forEach((path, add) -> sizes.put(path, Json.require(add, "size").getAsLong()));
    Previous previous =
        new Previous(
            state.property(SHAPE).orElse(""), sizes, DeltaSchema.storedNames(state.schema()));
    TableView view =
        new TableViews(
                bench, Format.DELTA, reader, table, paths.root() + DERIVED_DIRECTORY, previous)
            .build();
    DeltaSchema schema =
        new DeltaSchema(view, state.property(DeltaSchema.MAPPING_MODE).isPresent());
    if (state.property(SHAPE).filter(view.shape()::equals).isPresent()) {
      schema.keepTypeChanges(state.schema());
    }
    List<JsonObject> actions = new ArrayList<>();
    JsonObject protocol = protocol(view, schema);
    if (!Json.texts(protocol, "writerFeatures")
        .equals(Json.texts(state.protocol, "writerFeatures"))) {
      actions.add(Json.of("protocol", protocol));
    }
    JsonObject metadata = metadata(view, schema);
    if (Stream.of("schemaString", "description", "configuration")
        .anyMatch(name -> !Json.find(metadata, name).equals(Json.find(state.metadata, name)))) {
      actions.add(Json.of("metaData", metadata));
    }
    actions.addAll(fileActions(view));
    if (!actions.isEmpty()) {
      long snapshot = view.snapshot().id();
      JsonObject info = Json.of("timestamp", System.currentTimeMillis(), "operation", "PUBLISH");
      info.add("operationParameters", Json.of("snapshotId", Long.toString(snapshot)));
      info.addProperty("engineInfo", "Pintail");
      actions.add(0, Json.of("commitInfo", info));
      actions.add(Json.of("txn", Json.of("appId", APPLICATION, "version", snapshot)));
      state.apply(state.version + 1, actions);
      prepared.put(state.version, actions);
    }
    return view;
  }

  @Override
  public Span span() {
    return new Span(state.version - prepared.size(), state.version);
  }

  @Override
  public void commit() {
    Storage storage = bench.storage();
    long before = span().before();
    if (isRemoved(before) || storage.find(paths.logFile(before + 1, ".json")).isPresent()) {
      throw Publication.overtaken(paths.root());
    }
    prepared.forEach(
        (version, actions) -> {
          if (!storage.writeIfAbsent(
              paths.logFile(version, ".json"), file -> writeLines(file, actions))) {
            throw Publication.overtaken(paths.root());
          }
        });
    if (!prepared.isEmpty() && isRemoved(before)) {
      storage.delete(
          prepared.keySet().stream().map(version -> paths.logFile(version, ".json")).toList());
      throw Publication.overtaken(paths.root());
    }
    if (prepared.keySet().stream()
        .anyMatch(version -> version > 0 && version % CHECKPOINT_INTERVAL == 0)) {
      // With no _last_checkpoint to point at it, DuckDB's removal of orphans may take it unnoticed.
      storage.write(paths.logFile(state.version, ".checkpoint.parquet"), this::writeCheckpoint);
    }
    prepared.clear();
  }

  @Override
  public long version() {
    return state.version;
  }

  @Override
  public String metadataFile() {
    return paths.logFile(state.version, ".json");
  }

  /** Whether the table has been unpublished since it had this version. */
  private boolean isRemoved(long version) {
    return version >= 0
        && Stream.of(".json", ".checkpoint.parquet")
            .allMatch(suffix -> bench.storage().find(paths.logFile(version, suffix)).isEmpty());
  }

  /** Asks readers for no feature that the table does not need, and never takes one back. */
  private JsonObject protocol(TableView view, DeltaSchema schema) {
    Set<String> features = schema.features();
    features.addAll(Json.texts(state.protocol, "readerFeatures"));
    if (view.parts().stream().anyMatch(part -> !part.deleted().isEmpty())) {
      features.add("deletionVectors");
    }
    // Column mapping alone could be version 2, at which deltalake's Arrow reader ignores it.
    JsonObject protocol =
        features.isEmpty()
            ? Json.of("minReaderVersion", 1, "minWriterVersion", 7)
            : Json.of("minReaderVersion", 3, "minWriterVersion", 7, "readerFeatures", features);
    JsonArray forWriters = new JsonArray();
    features.forEach(forWriters::add);
    forWriters.add(READ_ONLY);
    protocol.add("writerFeatures", forWriters);
    return protocol;
  }

  private JsonObject metadata(TableView view, DeltaSchema schema) {
    Map<String, String> properties = new TreeMap<>();
    properties.put(SHAPE, view.shape());
    // For a VACUUM that does not look at the writer features.
    properties.put("delta.deletedFileRetentionDuration", "interval 36500 days");
    if (schema.isMapped()) {
      properties.put(DeltaSchema.MAPPING_MODE, "name");
      properties.put("delta.columnMapping.maxColumnId", Long.toString(view.table().lastColumnId()));
    }
    JsonObject metadata =
        Json.of(
            "id", Json.findText(state.metadata, "id").orElseGet(() -> UUID.randomUUID().toString()),
            "format", Json.of("provider", "parquet", "options", Map.of()),
            "schemaString", schema.json().toString(),
            "partitionColumns", List.of(),
            "configuration", properties,
            "createdTime",
                Json.find(state.metadata, "createdTime")
                    .map(JsonElement::getAsLong)
                    .orElseGet(System::currentTimeMillis));
    if (view.table().comment() != null) {
      metadata.addProperty("description", view.table().comment());
    }
    return metadata;
  }

  private List<JsonObject> fileActions(TableView view) {
    List<JsonObject> actions = new ArrayList<>();
    Map<String, JsonObject> removed = new LinkedHashMap<>(state.files);
    List<Part> newlyDeleted = new ArrayList<>();
    for (Part part : view.parts()) {
      JsonObject old = state.files.get(part.file().path());
      ExternalFile footer = part.footer();
      String stats =
          footer == null ? Json.text(requireNonNull(old), "stats") : DeltaStats.of(view, footer);
      Optional<JsonObject> vector = vectorOf(part);
      boolean sameRows =
          old != null && idOf(vector).equals(idOf(Json.findObject(old, "deletionVector")));
      if (sameRows) {
        removed.remove(part.file().path());
      } else if (vector.isPresent()) {
        newlyDeleted.add(part);
      }
      if (!sameRows || !stats.equals(Json.text(requireNonNull(old), "stats"))) {
        JsonObject add =
            Json.of(
                "path", paths.toUri(part.file().path()),
                "partitionValues", Map.of(),
                "size", part.file().size(),
                "modificationTime", view.snapshot().time().toEpochMilli(),
                "dataChange", !sameRows,
                "stats", stats);
        vector.ifPresent(descriptor -> add.add("deletionVector", descriptor));
        actions.add(Json.of("add", add));
      }
    }
    for (JsonObject old : removed.values()) {
      JsonObject remove =
          Json.of(
              "path", Json.text(old, "path"),
              "deletionTimestamp", System.currentTimeMillis(),
              "dataChange", true);
      Json.findObject(old, "deletionVector")
          .ifPresent(descriptor -> remove.add("deletionVector", descriptor));
      actions.add(Json.of("remove", remove));
    }
    Parallel.forEach(newlyDeleted, Workbench.PARALLEL_FILES, this::writeVector);
    return actions;
  }

  private static Optional<String> idOf(Optional<JsonObject> vector) {
    return vector.map(found -> Json.text(found, "pathOrInlineDv"));
  }

  private static Optional<JsonObject> vectorOf(Part part) {
    if (part.deleted().isEmpty()) {
      return Optional.empty();
    }
    String name = DERIVED + Z85.encode(part.deletesName());
    JsonObject vector = Json.of("storageType", "u", "pathOrInlineDv", name, "offset", 1);
    vector.addProperty(
        "sizeInBytes", ByteBuffer.wrap(DeletionVectors.encode(part.deleted())).getInt());
    vector.addProperty("cardinality", part.deleted().getLongCardinality());
    return Optional.of(vector);
  }

  private void writeVector(Part part) {
    byte[] vector = DeletionVectors.encode(part.deleted());
    bench
        .storage()
        .write(
            paths.vectorFile(DERIVED, part.deletesName()),
            ByteBuffer.allocate(1 + vector.length).put(VECTOR_FILE_VERSION).put(vector).array());
  }

  private void writeCheckpoint(Path file) throws IOException {
    Path lines = file.resolveSibling("actions.json");
    writeLines(lines, state.actions());
    String sql =
        "COPY (FROM read_json([{filename: %s}], format = 'newline_delimited', hive_partitioning = false, columns = %s)) TO %s (FORMAT parquet)"
            .formatted(
                DuckSql.literal(lines.toString()),
                CHECKPOINT_COLUMNS,
                DuckSql.literal(file.toString()));
    bench.call(scope -> scope.connection().execute(sql));
  }

  private static void writeLines(Path file, List<JsonObject> actions) throws IOException {
    try (Writer out = Files.newBufferedWriter(file)) {
      for (JsonObject action : actions) {
        out.append(action.toString()).append('\n');
      }
    }
  }
}
