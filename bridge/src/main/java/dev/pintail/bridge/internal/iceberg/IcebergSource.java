package dev.pintail.bridge.internal.iceberg;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import dev.pintail.bridge.internal.source.Deletes;
import dev.pintail.bridge.internal.source.SourceColumn;
import dev.pintail.bridge.internal.source.SourceFile;
import dev.pintail.bridge.internal.source.SourceTable;
import dev.pintail.bridge.internal.source.SourceVersion;
import dev.pintail.bridge.internal.view.Workbench;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.Type;
import dev.pintail.model.TypeKind;
import dev.pintail.model.file.LakePaths;
import dev.pintail.model.file.StoredFile;
import dev.pintail.storage.Storage;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotChanges;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.mapping.MappedField;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.ContentFileUtil;
import org.apache.iceberg.util.SnapshotUtil;

/** Reads the main branch of an Iceberg table for an import. */
public final class IcebergSource {
  private final Workbench bench;
  private final TableMetadata metadata;
  private final StorageFileIO io;
  private final Table table;
  private final NameMapping names;
  private final IcebergDeletes deletes;

  /** For each live data file, where its deletes are. */
  private final Map<String, Set<String>> live = new HashMap<>();

  private IcebergSource(Workbench bench, TableMetadata metadata) {
    this.bench = bench;
    this.metadata = metadata;
    this.io = new StorageFileIO(bench, metadata.specs());
    this.table = IcebergTables.open(metadata, io);
    this.names =
        NameMappingParser.fromJson(metadata.property(TableProperties.DEFAULT_NAME_MAPPING, "[]"));
    this.deletes = new IcebergDeletes(bench);
  }

  /** Whether a directory, which is absolute and ends in a slash, has Iceberg's metadata. */
  public static boolean isTable(Workbench bench, String root) {
    return !metadataFiles(bench, root).isEmpty();
  }

  public static SourceTable read(Workbench bench, String file, boolean withHistory) {
    return read(
        bench, file, () -> TableMetadataParser.read(new StorageFileIO(bench), file), withHistory);
  }

  static SourceTable read(
      Workbench bench, String name, Supplier<TableMetadata> metadata, boolean withHistory) {
    return IcebergTables.reading(
        name, () -> new IcebergSource(bench, metadata.get()).describe(withHistory));
  }

  /** For the directory of a table that has no catalog. */
  public static String newestFile(Workbench bench, String root) {
    Map.Entry<Long, String> numbered =
        IcebergTables.numberedFiles(bench.storage(), root).lastEntry();
    if (numbered != null) {
      return numbered.getValue();
    }
    List<String> files = metadataFiles(bench, root);
    if (files.isEmpty()) {
      throw ErrorCode.NOT_FOUND.error(
          "\"%s\" is not an Iceberg table: it has no metadata file.", root);
    }
    // The file with the greatest number may be that of a commit which failed.
    throw ErrorCode.INVALID_ARGUMENT.error(
        "Only its catalog knows the current version of the Iceberg table \"%s\". Give the catalog's"
            + " URL, or a metadata file such as \"%s\".",
        root, Collections.max(files));
  }

  private static List<String> metadataFiles(Workbench bench, String root) {
    return bench.storage().list(root + IcebergLog.METADATA).stream()
        .map(Storage.Entry::path)
        .filter(IcebergTables::isMetadataFile)
        .toList();
  }

  private SourceTable describe(boolean withHistory) {
    if (metadata.properties().containsKey(TableProperties.ENCRYPTION_TABLE_KEY)) {
      throw ErrorCode.UNSUPPORTED.error("The Iceberg table is encrypted, which is not supported.");
    }
    Deque<Snapshot> snapshots = new ArrayDeque<>();
    for (Snapshot snapshot : SnapshotUtil.currentAncestors(table)) {
      if (withHistory || snapshots.isEmpty()) {
        snapshots.addFirst(snapshot);
      }
    }
    List<SourceVersion> versions = new ArrayList<>();
    Map<Integer, List<SourceColumn>> schemas = new HashMap<>();
    for (Snapshot snapshot : snapshots) {
      bench.checkCancelled().run();
      int schemaId =
          withHistory
              ? requireNonNullElse(snapshot.schemaId(), metadata.currentSchemaId())
              : metadata.currentSchemaId();
      Schema schema = metadata.schemasById().getOrDefault(schemaId, metadata.schema());
      long misses = io.misses();
      try {
        List<SourceColumn> columns =
            schemas.computeIfAbsent(schemaId, unused -> columns(schema.columns(), ""));
        versions.add(version(snapshot, columns, versions.isEmpty()));
      } catch (RuntimeException e) {
        if (snapshot.equals(snapshots.getLast()) || io.misses() == misses) {
          throw e;
        }
        // It has lost a manifest or its list of them, so the history starts after it.
        versions.clear();
        live.clear();
      }
    }
    // A change of the columns makes no snapshot.
    List<SourceColumn> current = columns(metadata.schema().columns(), "");
    if (versions.isEmpty() || !versions.get(versions.size() - 1).columns().equals(current)) {
      String label = "Iceberg schema " + metadata.currentSchemaId();
      versions.add(new SourceVersion(label, Map.of(), current, List.of(), Set.of()));
    }
    return new SourceTable(
        bench.absolute(LakePaths.asDirectory(metadata.location())),
        metadata.properties().get("comment"),
        versions);
  }

  private SourceVersion version(Snapshot snapshot, List<SourceColumn> columns, boolean first) {
    List<SourceFile> changed = new ArrayList<>();
    Set<String> removed = new HashSet<>();
    BiConsumer<DataFile, List<DeleteFile>> keep =
        (data, itsDeletes) -> {
          String path = bench.absolute(data.location());
          Set<String> places =
              itsDeletes.stream()
                  .map(file -> file.location() + "@" + file.contentOffset())
                  .collect(toSet());
          if (live.containsKey(path) && !removed.remove(path)) {
            throw ErrorCode.UNSUPPORTED.error(
                "Snapshot %s of the Iceberg table lists \"%s\" twice, which is not supported.",
                snapshot.snapshotId(), path);
          }
          if (!places.equals(live.put(path, places))) {
            changed.add(file(data, itsDeletes));
          }
        };
    // Planning every snapshot in full would take time by the square of the table's age.
    SnapshotChanges changes = SnapshotChanges.builderFor(table).snapshot(snapshot).build();
    if (!first
        && DataOperations.APPEND.equals(snapshot.operation())
        && Stream.of(
                changes.removedDataFiles(),
                changes.addedDeleteFiles(),
                changes.removedDeleteFiles())
            .noneMatch(files -> files.iterator().hasNext())) {
      changes.addedDataFiles().forEach(data -> keep.accept(data, List.of()));
    } else {
      removed.addAll(live.keySet());
      IcebergTables.forEach(
          table.newScan().useSnapshot(snapshot.snapshotId()).planFiles(),
          task -> keep.accept(task.file(), task.deletes()));
      removed.forEach(live::remove);
    }
    return new SourceVersion(
        "Iceberg snapshot " + snapshot.snapshotId(),
        Map.of(
            "iceberg_snapshot_id", Long.toString(snapshot.snapshotId()),
            "committed_at", Instant.ofEpochMilli(snapshot.timestampMillis()).toString()),
        columns,
        changed,
        removed);
  }

  private SourceFile file(DataFile data, List<DeleteFile> itsDeletes) {
    // A file that came from Hive lacks the columns by which it is partitioned.
    Map<String, Optional<String>> constants = new HashMap<>();
    List<PartitionField> keys = requireNonNull(metadata.specsById().get(data.specId())).fields();
    for (int i = 0; i < keys.size(); i++) {
      Optional<Types.NestedField> column = topLevelField(keys.get(i).sourceId());
      if (keys.get(i).transform().isIdentity() && column.isPresent()) {
        String text =
            IcebergTypes.toText(scalar(column.get(), ""), data.partition().get(i, Object.class));
        constants.put(Integer.toString(column.get().fieldId()), Optional.ofNullable(text));
      }
    }
    return new SourceFile(
        parquet(data),
        constants,
        false,
        itsDeletes.stream().map(file -> deletesOf(data, file)).toList());
  }

  private Deletes deletesOf(DataFile data, DeleteFile file) {
    if (ContentFileUtil.isDV(file)) {
      return Deletes.vector(
          bench.storage(),
          bench.absolute(file.location()),
          file.contentOffset(),
          Math.toIntExact(file.contentSizeInBytes()));
    }
    if (file.content() == FileContent.POSITION_DELETES) {
      return deletes.byPosition(parquet(file), data.location());
    }
    List<Types.NestedField> keys =
        file.equalityFieldIds().stream().flatMap(id -> topLevelField(id).stream()).toList();
    if (keys.size() < file.equalityFieldIds().size()) {
      throw ErrorCode.UNSUPPORTED.error(
          "\"%s\" deletes rows by a field inside a struct, which is not supported.",
          file.location());
    }
    return deletes.byValue(parquet(file), columns(keys, ""));
  }

  private StoredFile parquet(ContentFile<?> file) {
    if (file.format() != FileFormat.PARQUET) {
      throw ErrorCode.UNSUPPORTED.error(
          "\"%s\" is in the format %s, which is not supported: only Parquet is. Rewrite the table's"
              + " files, and import it without its history.",
          file.location(), file.format());
    }
    return new StoredFile(bench.absolute(file.location()), file.fileSizeInBytes(), null, null);
  }

  /** As the newest schema that has it defines it. */
  private Optional<Types.NestedField> topLevelField(int id) {
    return Stream.concat(
            Stream.of(metadata.schema()),
            metadata.schemas().stream().sorted(Comparator.comparing(Schema::schemaId).reversed()))
        .map(schema -> schema.asStruct().field(id))
        .filter(Objects::nonNull)
        .findFirst();
  }

  private List<SourceColumn> columns(List<Types.NestedField> fields, String prefix) {
    return fields.stream().map(field -> column(field, prefix)).toList();
  }

  private SourceColumn column(Types.NestedField field, String prefix) {
    boolean nested = field.type().isNestedType();
    List<SourceColumn> children =
        nested
            ? columns(field.type().asNestedType().fields(), prefix + field.name() + ".")
            : List.of();
    TypeKind kind =
        field.type().isListType()
            ? TypeKind.LIST
            : field.type().isMapType() ? TypeKind.MAP : TypeKind.STRUCT;
    Type type = nested ? SourceColumn.nested(kind, children) : scalar(field, prefix);
    MappedField mapped = names.find(field.fieldId());
    return new SourceColumn(
        Integer.toString(field.fieldId()),
        field.name(),
        type,
        children,
        (long) field.fieldId(),
        mapped == null ? List.of() : List.copyOf(mapped.names()),
        field.isRequired(),
        nested ? null : IcebergTypes.toText(type, field.initialDefault()),
        field.doc());
  }

  private static Type scalar(Types.NestedField field, String prefix) {
    return IcebergTypes.toLake(field.type())
        .orElseThrow(() -> SourceColumn.unsupportedType(prefix + field.name(), field.type()));
  }
}
