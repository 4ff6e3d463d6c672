package dev.pintail.internal.commit;

import static java.util.Objects.requireNonNull;

import dev.pintail.internal.catalog.connection.CatalogSession;
import dev.pintail.internal.catalog.connection.Writes;
import dev.pintail.internal.catalog.store.TableStatsStore.TableStats;
import dev.pintail.model.ChangeSummary;
import dev.pintail.model.Id;
import dev.pintail.model.Snapshot;
import dev.pintail.model.Table;
import dev.pintail.model.TableId;
import dev.pintail.model.file.InlinedTable;
import dev.pintail.model.file.StoredFile;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * One try at a commit: the snapshot that it would make, the ids that it has handed out, and its
 * writes.
 */
public final class Attempt {
  public final CatalogSession session;
  public final Snapshot head;
  public final long snapshotId;
  public final Writes writes = new Writes();
  final ChangeSummary.Builder changes = new ChangeSummary.Builder();

  /** The files that the commit registers. */
  public final List<StoredFile> files = new ArrayList<>();

  /** Inlined tables that the commit creates, by the id of their table. */
  final Map<TableId, InlinedTable> newInlinedTables = new HashMap<>();

  /** The statistics that the commit writes, by the id of their table. */
  public final Map<TableId, TableStats> stats = new HashMap<>();

  private final Map<TableId, NavigableMap<Long, Long>> finalRowIds = new HashMap<>();
  private final Map<Id, Id> finalIds = new HashMap<>();
  private long schemaVersion;
  private long nextCatalogId;
  private long nextFileId;

  Attempt(CatalogSession session, Snapshot head, long snapshotId) {
    this.session = session;
    this.head = head;
    this.snapshotId = snapshotId;
    this.schemaVersion = head.schemaVersion();
    this.nextCatalogId = head.nextCatalogId();
    this.nextFileId = head.nextFileId();
  }

  long newCatalogId() {
    return nextCatalogId++;
  }

  public long newFileId() {
    return nextFileId++;
  }

  long newSchemaVersion() {
    return ++schemaVersion;
  }

  <T extends Id> T assign(T provisionalId, T id) {
    finalIds.put(provisionalId, id);
    return id;
  }

  public <T extends Id> T finalId(T id) {
    return requireNonNull(findFinalId(id));
  }

  /** Null if the id is, or belongs to something that the commit leaves out. */
  @SuppressWarnings("unchecked") // An id is only ever assigned one of its own type.
  public <T extends Id> @Nullable T findFinalId(@Nullable T id) {
    return id == null || id.isCommitted() ? id : (T) finalIds.get(id);
  }

  /** The first id of each run of a table's new rows, by the provisional id of that row. */
  public NavigableMap<Long, Long> finalRowIds(TableId provisionalOrCommittedId) {
    return finalRowIds.computeIfAbsent(provisionalOrCommittedId, unused -> new TreeMap<>());
  }

  public Table withFinalIds(Table table) {
    return table.withIds(finalId(table.id()), finalId(table.schemaId()));
  }

  long resolve(long snapshot) {
    return snapshot == Snapshot.PENDING ? snapshotId : snapshot;
  }

  Snapshot snapshot() {
    return new Snapshot(snapshotId, session.now(), schemaVersion, nextCatalogId, nextFileId);
  }
}
