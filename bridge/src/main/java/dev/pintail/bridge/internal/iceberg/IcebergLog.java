package dev.pintail.bridge.internal.iceberg;

import static java.util.Objects.requireNonNull;

import dev.pintail.bridge.internal.view.Format;
import dev.pintail.bridge.internal.view.Part;
import dev.pintail.bridge.internal.view.TableView;
import dev.pintail.bridge.internal.view.TableView.Previous;
import dev.pintail.bridge.internal.view.TableViews;
import dev.pintail.bridge.internal.view.Workbench;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.Table;
import dev.pintail.scan.LakeReader;
import dev.pintail.storage.Parallel;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.TableScan;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.ContentFileUtil;
import org.jspecify.annotations.Nullable;

/**
 * Iceberg metadata over a lake's files, to which views are added as snapshots. It writes manifests,
 * and leaves the metadata file to its owner. After a failure it must not be used again.
 */
public final class IcebergLog {
  public static final String METADATA = "metadata/";
  public static final String DERIVED_DIRECTORY = "data/";

  private static final String SHAPE = "pintail.shape";
  private static final Map<String, String> PROPERTIES =
      Map.of(
          // Expiry and purging would delete the lake's files.
          TableProperties.GC_ENABLED, "false",
          TableProperties.MANIFEST_MIN_MERGE_COUNT, "20");

  /** A live data file, with its statistics. */
  private record Entry(DataFile data, @Nullable DeleteFile deletes) {}

  private final FileIO io;
  private final String root;
  private final IcebergFiles files;
  private @Nullable TableMetadata metadata;

  /** By path. */
  private Map<String, Entry> entries = Map.of();

  /** An empty log. {@code root} is absolute, and ends in a slash. */
  public IcebergLog(Workbench bench, String root) {
    this.io = new StorageFileIO(bench);
    this.root = root;
    this.files = new IcebergFiles(bench, root + DERIVED_DIRECTORY);
  }

  /** The log that a metadata file describes. It is empty if that was written for another place. */
  public static IcebergLog read(Workbench bench, String root, String metadataFile) {
    IcebergLog log = new IcebergLog(bench, root);
    TableMetadata stored =
        IcebergTables.reading(metadataFile, () -> TableMetadataParser.read(log.io, metadataFile));
    if (root.equals(stored.location() + "/")) {
      log.metadata = stored;
      log.entries =
          IcebergTables.reading(
              metadataFile, () -> log.entriesAt(stored, stored.currentSnapshot()));
    }
    return log;
  }

  /** The ids of the snapshots, which are those of the lake, oldest first. */
  public List<Long> snapshotIds() {
    return metadata == null
        ? List.of()
        : metadata.snapshots().stream().map(Snapshot::snapshotId).toList();
  }

  /** -1 if there is none. */
  public long newestSnapshotId() {
    return metadata == null ? -1 : metadata.currentSnapshot().snapshotId();
  }

  /** The content of the metadata file. */
  public String json() {
    return TableMetadataParser.toJson(requireNonNull(metadata));
  }

  /** The same metadata with only its newest snapshot. */
  public static String withoutHistory(String json) {
    return TableMetadataParser.toJson(
        TableMetadata.buildFrom(TableMetadataParser.fromJson(json))
            .suppressHistoricalSnapshots()
            .build());
  }

  /** Adds a snapshot, unless the newest shows the table as the reader has it. */
  public TableView add(LakeReader reader, Table table) {
    Map<String, Long> sizes = new HashMap<>();
    entries.forEach((path, entry) -> sizes.put(path, entry.data.fileSizeInBytes()));
    Previous previous =
        new Previous(metadata == null ? "" : metadata.property(SHAPE, ""), sizes, Map.of());
    TableView view =
        new TableViews(files.bench(), Format.ICEBERG, reader, table, files.directory(), previous)
            .build();
    Schema schema = IcebergTypes.schemaOf(view.columns());
    int formatVersion =
        Math.max(
            IcebergTypes.formatVersionFor(schema), metadata == null ? 0 : metadata.formatVersion());
    Map<String, Entry> wanted = entriesOf(view, formatVersion);
    Map<String, String> properties = new HashMap<>(PROPERTIES);
    properties.put(SHAPE, view.shape());
    Optional.ofNullable(view.table().comment())
        .ifPresent(comment -> properties.put("comment", comment));
    if (metadata != null
        && metadata.schema().sameSchema(schema)
        && metadata.properties().equals(properties)
        && wanted.equals(entries)) {
      return view;
    }
    if (view.snapshot().id() == newestSnapshotId()) {
      throw ErrorCode.CONFLICT.error("The table's files were merged meanwhile. Try again.");
    }
    forgetBoundsOf(retyped(schema));
    TableMetadata.Builder next = withSchema(schema, view.table().uuid().toString());
    next.removeProperties(Set.of("comment")).setProperties(properties);
    commit(next, view.snapshot().id(), view.snapshot().time().toEpochMilli(), wanted);
    return view;
  }

  /** Removes the oldest snapshots, up to the first of the newest few that is wanted or the last. */
  public void keepNewest(int count, Predicate<Long> wanted) {
    List<Long> ids = snapshotIds();
    int first = Math.max(0, ids.size() - count);
    while (first < ids.size() - 1 && !wanted.test(ids.get(first))) {
      first++;
    }
    List<Long> old = ids.subList(0, first);
    if (!old.isEmpty()) {
      metadata = TableMetadata.buildFrom(metadata).removeSnapshots(old).discardChanges().build();
    }
  }

  private Map<String, Entry> entriesOf(TableView view, int formatVersion) {
    Map<String, DeleteFile> deletes = new ConcurrentHashMap<>();
    Parallel.forEach(
        view.parts().stream().filter(part -> !part.deleted().isEmpty()).toList(),
        Workbench.PARALLEL_FILES,
        part ->
            deletes.put(
                part.file().path(),
                Optional.ofNullable(entries.get(part.file().path()))
                    .map(Entry::deletes)
                    .filter(old -> old.location().startsWith(files.deletesStem(part)))
                    .orElseGet(() -> files.deleteFile(part, formatVersion))));
    Map<String, Entry> wanted = new LinkedHashMap<>();
    for (Part part : view.parts()) {
      String path = part.file().path();
      Entry old = entries.get(path);
      DataFile data =
          old == null ? IcebergFiles.dataFile(view, part, requireNonNull(part.footer())) : old.data;
      wanted.put(path, new Entry(data, deletes.get(path)));
    }
    return wanted;
  }

  private TableMetadata.Builder withSchema(Schema schema, String uuid) {
    int formatVersion = IcebergTypes.formatVersionFor(schema);
    if (metadata != null) {
      return TableMetadata.buildFrom(metadata)
          .upgradeFormatVersion(Math.max(formatVersion, metadata.formatVersion()))
          .setCurrentSchema(schema, Math.max(schema.highestFieldId(), metadata.lastColumnId()));
    }
    // Any other way of creating a table gives the columns new ids.
    return TableMetadata.buildFromEmpty(formatVersion)
        .assignUUID(uuid)
        .setLocation(root)
        .setCurrentSchema(schema, schema.highestFieldId())
        .setDefaultPartitionSpec(PartitionSpec.unpartitioned())
        .setDefaultSortOrder(SortOrder.unsorted());
  }

  private void commit(
      TableMetadata.Builder next, long snapshotId, long timestamp, Map<String, Entry> wanted) {
    boolean onlyAppends =
        wanted.entrySet().containsAll(entries.entrySet())
            && wanted.entrySet().stream()
                .filter(entry -> entry.getValue().deletes != null)
                .allMatch(entry -> entries.containsKey(entry.getKey()));
    DraftOperations draft =
        new DraftOperations(next.discardChanges().build(), io, snapshotId, timestamp, onlyAppends);
    RowDelta change = new BaseTable(draft, root, report -> {}).newRowDelta();
    if (metadata != null) {
      change.validateFromSnapshot(newestSnapshotId());
    }
    entries.forEach(
        (path, old) -> {
          Entry entry = wanted.get(path);
          if (entry == null) {
            change.removeRows(old.data);
          }
          if (old.deletes != null && !old.equals(entry)) {
            change.removeDeletes(old.deletes);
          }
        });
    wanted.forEach(
        (path, entry) -> {
          Entry old = entries.get(path);
          if (old == null) {
            change.addRows(entry.data);
          }
          if (entry.deletes != null && !entry.equals(old)) {
            change.addDeletes(entry.deletes);
          }
        });
    change.commit();
    metadata = draft.current();
    entries = wanted;
  }

  /** The ids of the columns whose type has changed in a way that Iceberg does not know. */
  private Set<Integer> retyped(Schema schema) {
    Set<Integer> ids = new HashSet<>();
    for (Types.NestedField field :
        metadata == null ? List.<Types.NestedField>of() : schema.columns()) {
      Types.NestedField old = requireNonNull(metadata).schema().findField(field.fieldId());
      if (old != null
          && old.type().isPrimitiveType()
          && !(field.type().isPrimitiveType()
              && TypeUtil.isPromotionAllowed(old.type(), field.type().asPrimitiveType()))) {
        ids.add(field.fieldId());
      }
    }
    return ids;
  }

  /**
   * Makes the snapshots again without some columns' bounds. A reader may decode those of an old
   * snapshot as the current type, and would then skip the wrong files.
   */
  private void forgetBoundsOf(Set<Integer> columns) {
    TableMetadata old = metadata;
    if (columns.isEmpty() || old == null) {
      return;
    }
    metadata = null;
    entries = Map.of();
    for (Snapshot snapshot : old.snapshots()) {
      Schema schema = requireNonNull(old.schemasById().get(snapshot.schemaId()));
      Set<Integer> kept = new HashSet<>(TypeUtil.getProjectedIds(schema));
      kept.removeAll(columns);
      Map<String, Entry> wanted = new LinkedHashMap<>();
      for (Entry entry : entriesAt(old, snapshot).values()) {
        String path = entry.data.location();
        Entry last = entries.get(path);
        boolean same = last != null && Objects.equals(pathOf(last.deletes), pathOf(entry.deletes));
        DataFile data = last == null ? entry.data.copyWithStats(kept) : last.data;
        wanted.put(path, same ? requireNonNull(last) : new Entry(data, entry.deletes));
      }
      TableMetadata.Builder next = withSchema(schema, old.uuid()).setProperties(old.properties());
      if (wanted.values().stream()
          .anyMatch(entry -> entry.deletes != null && ContentFileUtil.isDV(entry.deletes))) {
        next.upgradeFormatVersion(old.formatVersion());
      }
      commit(next, snapshot.snapshotId(), snapshot.timestampMillis(), wanted);
    }
  }

  private static @Nullable String pathOf(@Nullable DeleteFile file) {
    return file == null ? null : file.location();
  }

  private Map<String, Entry> entriesAt(TableMetadata table, Snapshot snapshot) {
    Map<String, Entry> found = new LinkedHashMap<>();
    TableScan scan = IcebergTables.open(table, io).newScan().useSnapshot(snapshot.snapshotId());
    IcebergTables.forEach(
        scan.includeColumnStats().planFiles(),
        task ->
            found.put(
                task.file().location(),
                new Entry(task.file(), task.deletes().isEmpty() ? null : task.deletes().get(0))));
    return found;
  }
}
