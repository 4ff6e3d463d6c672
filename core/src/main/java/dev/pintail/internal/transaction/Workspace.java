package dev.pintail.internal.transaction;

import static java.util.stream.Collectors.toSet;

import dev.pintail.internal.catalog.Catalog;
import dev.pintail.model.Column;
import dev.pintail.model.CommitInfo;
import dev.pintail.model.Definitions;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.FileId;
import dev.pintail.model.LakeException;
import dev.pintail.model.MappingId;
import dev.pintail.model.ObjectId;
import dev.pintail.model.OptionKey;
import dev.pintail.model.Options;
import dev.pintail.model.PartitionId;
import dev.pintail.model.Snapshot;
import dev.pintail.model.Table;
import dev.pintail.model.TableId;
import dev.pintail.model.file.DataFile;
import dev.pintail.model.file.StoredFile;
import dev.pintail.model.file.TableLayout;
import dev.pintail.model.file.WrittenFile;
import dev.pintail.storage.Storage;
import dev.pintail.transaction.LoadedFiles;
import dev.pintail.transaction.Transaction;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * The state of one open transaction: the snapshot that it began at, and all that it has changed.
 */
public final class Workspace {
  public final Catalog catalog;
  public final Storage storage;
  public final Instant began;
  public final Snapshot base;
  public final Definitions baseDefinitions;
  public final Map<OptionKey, String> baseOptions;

  /** Whether the base was remembered, and so may not have been the newest snapshot. */
  public final boolean presumed;

  public final Map<TableId, TableChanges> tableChanges = new LinkedHashMap<>();
  public final Map<TableId, LoadedFiles> loadedFiles = new LinkedHashMap<>();
  public final Map<OptionKey, String> changedOptions = new LinkedHashMap<>();

  /** Tables and views that were altered, even if back to what they were. */
  public final Set<ObjectId> altered = new LinkedHashSet<>();

  /**
   * Tables that gained a NOT NULL, which was checked against the rows that this transaction sees.
   */
  public final Set<TableId> constrained = new HashSet<>();

  /** Files that we wrote, which are ours to delete unless they get committed. */
  public final Set<String> ownFiles = new HashSet<>();

  /** A table's layout is kept from its first use, as our deletes name its files. */
  private final Map<TableId, TableLayout> pinnedLayouts = new HashMap<>();

  public Definitions definitions;
  public Options options;
  public CommitInfo commitInfo = CommitInfo.NONE;
  public boolean retiresInlinedTables;
  public boolean finished;
  public long revision;

  /** How many of the revisions did nothing but inline new rows. */
  public long appends;

  private long lastProvisionalId;

  public Workspace(
      Catalog catalog, Storage storage, Snapshot base, Options options, boolean presumed) {
    this.began = catalog.clock().instant();
    this.presumed = presumed;
    this.baseOptions = options.stored();
    this.catalog = catalog;
    this.storage = storage;
    this.base = base;
    this.options = options;
    this.baseDefinitions = catalog.definitions(base);
    this.definitions = baseDefinitions;
  }

  /** New objects and files have negative ids until they are committed. */
  public long provisionalId() {
    return --lastProvisionalId;
  }

  public void requireOpen() {
    if (finished) {
      throw new LakeException(
          ErrorCode.TRANSACTION_STATE, "The transaction has ended. Begin another.");
    }
  }

  public void requireWritable() {
    requireOpen();
    catalog.requireWritable();
    if (options.isEncrypted()) {
      throw new LakeException(
          ErrorCode.UNSUPPORTED,
          "Writing to an encrypted lake is not supported. Pintail can read it; use DuckDB to change"
              + " it.");
    }
  }

  /** Called before each change. */
  public void modify() {
    requireWritable();
    revision++;
  }

  public void define(Definitions changed) {
    modify();
    definitions = changed;
  }

  public Table table(TableId id) {
    return definitions
        .findTable(id)
        .orElseThrow(() -> new LakeException(ErrorCode.NOT_FOUND, "The table has been dropped."));
  }

  public TableChanges change(TableId tableId) {
    modify();
    return tableChanges.computeIfAbsent(tableId, unused -> new TableChanges());
  }

  /** Forgets the changes to tables that have been dropped. */
  public void discardDroppedTables() {
    tableChanges
        .entrySet()
        .removeIf(
            entry -> {
              boolean dropped = definitions.findTable(entry.getKey()).isEmpty();
              if (dropped) {
                discard(entry.getValue().writtenFiles().map(StoredFile::path).toList());
              }
              return dropped;
            });
  }

  /**
   * Deletes those of the files that we wrote. What cannot be deleted is left for orphan removal.
   */
  public void discard(Collection<String> paths) {
    if (paths.isEmpty()) {
      return;
    }
    List<String> ours = List.copyOf(paths).stream().filter(ownFiles::remove).toList();
    try {
      storage.delete(ours);
    } catch (LakeException e) {
      LoggerFactory.getLogger(Transaction.class)
          .warn("Left unused files for orphan removal: {}", e.getMessage());
    }
  }

  public boolean hasRead(TableId tableId) {
    return pinnedLayouts.containsKey(tableId);
  }

  public TableLayout committedLayout(Table table) {
    requireOpen();
    table.requireSupported();
    return table.isCommitted()
        ? pinnedLayouts.computeIfAbsent(
            table.id(), unused -> catalog.layout(table, base, base.id()))
        : TableLayout.EMPTY;
  }

  public TableLayout layout(Table table) {
    TableChanges changes = tableChanges.get(table.id());
    return changes == null
        ? committedLayout(table)
        : changes.overlay(committedLayout(table), table, base.id());
  }

  /** Records a file, and takes charge of deleting it unless it was only added. */
  public DataFile addFile(
      TableChanges changes,
      NewFile.Origin origin,
      WrittenFile written,
      List<Column> columns,
      @Nullable PartitionId partitionId,
      long begin,
      long lastSnapshot,
      @Nullable Long rowIdStart) {
    FileId id = new FileId(provisionalId());
    // A file whose partition the catalog cannot spell is as valid without one.
    boolean spelled =
        written.partitionValues().stream()
            .allMatch(value -> value == null || catalog.isPortable(value));
    DataFile file =
        new DataFile(
            id,
            written.stored(),
            begin,
            Snapshot.NEVER,
            lastSnapshot,
            written.recordCount(),
            rowIdStart,
            spelled ? partitionId : null,
            written.mapping() == null ? null : new MappingId(id.value()));
    changes.newFiles.add(
        new NewFile(
            origin, file, written, Column.flatten(columns).map(Column::id).collect(toSet())));
    if (written.mapping() == null) {
      ownFiles.add(file.path());
    }
    return file;
  }
}
