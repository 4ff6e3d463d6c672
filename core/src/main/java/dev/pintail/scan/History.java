package dev.pintail.scan;

import static java.util.stream.Collectors.toSet;

import dev.pintail.internal.catalog.Catalog;
import dev.pintail.internal.catalog.store.SnapshotStore;
import dev.pintail.internal.scan.ScanPlanner;
import dev.pintail.model.ChangeKind;
import dev.pintail.model.Definitions;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.Filter;
import dev.pintail.model.LakeException;
import dev.pintail.model.Snapshot;
import dev.pintail.model.SnapshotInfo;
import dev.pintail.model.Table;
import dev.pintail.model.TableId;
import dev.pintail.model.Type;
import dev.pintail.model.file.TableLayout;
import dev.pintail.model.value.ValueText;
import dev.pintail.storage.Storage;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** The committed snapshots of a lake, up to the newest that the reader knows of. */
public final class History {
  private final Catalog catalog;
  private final Storage storage;
  private final ScanPlanner planner;
  private final long head;
  private final ZoneId zone;
  private final BiConsumer<Table, Filter> onReadOfHead;

  /**
   * Applications get one from a lake or a transaction.
   *
   * @param onReadOfHead is told of each plan of the last snapshot, or of changes up to it
   */
  public History(
      Catalog catalog,
      Storage storage,
      ScanPlanner planner,
      long head,
      ZoneId zone,
      BiConsumer<Table, Filter> onReadOfHead) {
    this.onReadOfHead = onReadOfHead;
    this.storage = storage;
    this.catalog = catalog;
    this.planner = planner;
    this.head = head;
    this.zone = zone;
  }

  /** The unexpired snapshots, oldest first. */
  public List<SnapshotInfo> snapshots() {
    return snapshots(0, head);
  }

  /** The unexpired snapshots of a span, oldest first. */
  public List<SnapshotInfo> snapshots(long first, long last) {
    return catalog.read(session -> SnapshotStore.describe(session, first, Math.min(last, head)));
  }

  /** The id of the last snapshot. */
  public long newest() {
    return head;
  }

  /** Whether a snapshot exists, and has not expired. */
  public boolean has(long snapshotId) {
    return !snapshots(snapshotId, snapshotId).isEmpty();
  }

  public Log log() {
    return new Log(catalog, this);
  }

  public Version at(long snapshotId) {
    return catalog.read(
        session -> {
          if (snapshotId > head) {
            throw ErrorCode.SNAPSHOT_NOT_FOUND.error(
                "No snapshot found at version %s: the newest is %s.", snapshotId, head);
          }
          Snapshot snapshot = SnapshotStore.require(session, snapshotId);
          return new Version(snapshot, catalog.definitionsIn(session, snapshot));
        });
  }

  /** The lake as it was at a moment. */
  public Version at(Instant time) {
    return at(
        kept()
            .filter(snapshot -> !snapshot.time().isAfter(time))
            .max(Comparator.comparing(Snapshot::time).thenComparingLong(Snapshot::id))
            .orElseThrow(() -> noSnapshot(time))
            .id());
  }

  /** The same, but before the lake was created it is as empty as at its first snapshot. */
  public Version atOrAtCreation(Instant time) {
    return timeline().lastUntil(time) < 0 ? at(0) : at(time);
  }

  public Timeline timeline() {
    return new Timeline(kept().toList());
  }

  /** What a reader knew when this snapshot was the newest. */
  public History upTo(long snapshotId) {
    return snapshotId == head
        ? this
        : new History(
            catalog, storage, planner, at(snapshotId).snapshot().id(), zone, (table, filter) -> {});
  }

  /** The snapshot that created a table, or 0 if expiry has left that in doubt. */
  public long firstPossibleChange(Table table) {
    long begin = log().names().of(table.id()).get(0).begin();
    // If the one before is gone, this one may only have renamed it.
    return has(begin - 1) ? begin : 0;
  }

  /** The oldest snapshot from which none has expired up to the given one. */
  long startOfRunTo(long last) {
    Set<Long> ids = kept().map(Snapshot::id).collect(toSet());
    long first = last;
    while (ids.contains(first - 1)) {
      first--;
    }
    return first;
  }

  private Stream<Snapshot> kept() {
    return catalog.read(SnapshotStore::all).stream()
        .filter(snapshot -> snapshot.id() <= head)
        .sorted(Comparator.comparingLong(Snapshot::id));
  }

  private static LakeException noSnapshot(Instant time) {
    return ErrorCode.SNAPSHOT_NOT_FOUND.error(
        "No snapshot found at or before %s.", ValueText.format(Type.TIMESTAMPTZ, time));
  }

  /** The lake at one committed snapshot. */
  public final class Version implements LakeReader {
    private final Snapshot snapshot;
    private final Definitions definitions;
    private final Map<TableId, TableLayout> layouts = new ConcurrentHashMap<>();

    private Version(Snapshot snapshot, Definitions definitions) {
      this.snapshot = snapshot;
      this.definitions = definitions;
    }

    @Override
    public Snapshot snapshot() {
      return snapshot;
    }

    @Override
    public Definitions definitions() {
      return definitions;
    }

    @Override
    public Storage storage() {
      return storage;
    }

    @Override
    public TableLayout layout(Table table) {
      table.requireSupported();
      return layouts.computeIfAbsent(table.id(), id -> catalog.layout(table, snapshot, head));
    }

    @Override
    public ScanPlan plan(Table table, Filter filter) {
      return plan(table, RowSelection.liveAt(snapshot.id()), filter);
    }

    /** The changes to a table from the snapshot {@code first} up to this one, both inclusive. */
    public ChangeFeed changesSince(long first, Table table) {
      // Loaded first, so that an expiry which has taken files out of it shows in the span.
      layout(table);
      List<SnapshotInfo> span = first > snapshot.id() ? List.of() : intactSpan(first, table);
      Set<Long> rewrites =
          span.stream()
              .filter(info -> info.changes().has(ChangeKind.REWRITE_DELETE, table.id()))
              .map(info -> info.snapshot().id())
              .collect(toSet());
      return (kind, filter) ->
          plan(table, new RowSelection(kind, first, snapshot.id(), rewrites), filter);
    }

    private ScanPlan plan(Table table, RowSelection rows, Filter filter) {
      ScanPlan plan = planner.plan(table, layout(table), rows, filter, zone);
      if (snapshot.id() == head) {
        onReadOfHead.accept(table, filter);
      }
      return plan;
    }

    /** Expiry removes the files that only expired snapshots see, and with them their changes. */
    private List<SnapshotInfo> intactSpan(long first, Table table) {
      List<SnapshotInfo> known = snapshots(first - 1, snapshot.id());
      List<SnapshotInfo> span =
          known.stream().filter(info -> info.snapshot().id() >= first).toList();
      for (int i = 0; i <= snapshot.id() - first; i++) {
        if (i == span.size() || span.get(i).snapshot().id() != first + i) {
          throw ErrorCode.SNAPSHOT_NOT_FOUND.error(
              "No snapshot found at version %s: it has expired, so its changes are no longer known."
                  + " Start from a later one.",
              first + i);
        }
      }
      if (known.size() == span.size()
          && span.get(0).changes().has(ChangeKind.DELETED_FROM_TABLE, table.id())) {
        throw ErrorCode.SNAPSHOT_NOT_FOUND.error(
            "The rows that version %s deleted are no longer known, because version %s has expired."
                + " Start from a later one.",
            first, first - 1);
      }
      return span;
    }
  }

  /**
   * An insertion and a deletion with the same snapshot and row id are the two sides of an update.
   * Maintenance is in neither.
   */
  public interface ChangeFeed {
    ScanPlan plan(RowSelection.Kind side, Filter filter);
  }
}
