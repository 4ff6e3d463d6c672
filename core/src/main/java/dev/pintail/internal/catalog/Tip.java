package dev.pintail.internal.catalog;

import dev.pintail.internal.catalog.connection.CatalogDatabase;
import dev.pintail.internal.catalog.connection.CatalogSession;
import dev.pintail.internal.catalog.state.DataLocation;
import dev.pintail.internal.catalog.state.Origin;
import dev.pintail.internal.catalog.store.OptionStore;
import dev.pintail.internal.catalog.store.RestoreLeftovers;
import dev.pintail.internal.catalog.store.SnapshotStore;
import dev.pintail.internal.catalog.store.TableStatsStore;
import dev.pintail.internal.catalog.store.TableStatsStore.TableStats;
import dev.pintail.model.Definitions;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.FormatVersion;
import dev.pintail.model.LakeException;
import dev.pintail.model.OptionKey;
import dev.pintail.model.Options;
import dev.pintail.model.Snapshot;
import dev.pintail.model.TableId;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The newest state of the catalog, and what this process last saw of it. The memory is exact only
 * where no other process can write, and no other writer of this process has.
 */
public final class Tip {
  private static final long NEVER_EXACT = -1;

  /** The newest snapshot, and the options as they are now. */
  public record Head(Snapshot snapshot, Map<OptionKey, String> options) {}

  /** A head and the statistics of some tables, as of the given count of writes. */
  public record State(long writeCount, Head head, Map<TableId, TableStats> stats) {}

  private final CatalogDatabase database;
  private final FormatVersion version;
  private final DefinitionCache definitions;
  private final DataLocation location;
  private final String dataPathWhenOpened;
  private final RestoreLeftovers leftovers = new RestoreLeftovers();
  private volatile @Nullable State seen;

  Tip(
      CatalogDatabase database,
      FormatVersion version,
      DefinitionCache definitions,
      DataLocation location,
      Options opened) {
    this.location = location;
    this.dataPathWhenOpened = opened.global(Options.DATA_PATH).orElse("");
    this.definitions = definitions;
    this.database = database;
    this.version = version;
  }

  public Head current() {
    database.dialect().requireInPlace();
    long writeCount = database.writeCount();
    State known = exactAt(writeCount);
    if (known == null) {
      // Asked for only after the transaction, so that all of it is one request.
      Head head = database.read(this::read).get();
      known = new State(writeCount % 2 == 0 ? writeCount : NEVER_EXACT, head, Map.of());
      seen = known;
    }
    return known.head;
  }

  /** May be out of date. */
  public Head lastSeen() {
    State known = seen;
    return known == null ? current() : known.head;
  }

  /**
   * The state that a writer finds under the lock, with the count that its write will leave. It
   * fails if the snapshot that the writer began at has been lost.
   */
  public State forWriter(
      CatalogSession session, Snapshot base, Definitions defined, Collection<TableId> tableIds) {
    Lineage lineage = new Lineage(session, base);
    Runnable removeLeftovers = leftovers.removal(session);
    State found = find(session, tableIds);
    removeLeftovers.run();
    requireSameDataPath(found.head);
    Snapshot head = found.head.snapshot;
    if (!head.equals(base)) {
      lineage.requireNotLost();
      // An expired snapshot proves nothing, and conflict checks trust an equal schema version.
      if (!lineage.isPresent()
          && head.schemaVersion() == base.schemaVersion()
          && !definitions.load(session, head).definitions.tables().equals(defined.tables())) {
        throw Lineage.lost(base);
      }
      definitions.link(base, head);
    }
    return found;
  }

  private State find(CatalogSession session, Collection<TableId> tableIds) {
    long writeCount = database.writeCount();
    State known = exactAt(writeCount - 1);
    Supplier<Head> head = known == null ? read(session) : known::head;
    Map<TableId, TableStats> stats = new HashMap<>(known == null ? Map.of() : known.stats);
    stats.keySet().retainAll(tableIds);
    Map<TableId, Supplier<TableStats>> missing = new HashMap<>();
    tableIds.stream()
        .filter(id -> !stats.containsKey(id))
        .forEach(id -> missing.put(id, TableStatsStore.read(session, id)));
    missing.forEach((id, read) -> stats.put(id, read.get()));
    return new State(writeCount + 1, head.get(), stats);
  }

  public void saw(Head head) {
    seen = new State(NEVER_EXACT, head, Map.of());
  }

  public void committed(Snapshot base, State state) {
    definitions.link(base, state.head.snapshot);
    seen = state;
  }

  static FormatVersion versionOf(Map<OptionKey, String> options) {
    return FormatVersion.parse(options.getOrDefault(OptionKey.global(Options.VERSION), "unknown"));
  }

  /** A catalog that was restored from a copy of the lake would not find the files that we wrote. */
  private void requireSameDataPath(Head head) {
    String stored = head.options.getOrDefault(OptionKey.global(Options.DATA_PATH), "");
    if (!stored.equals(dataPathWhenOpened)
        && !location.isOverridden()
        && !Origin.isRelative(stored)
        && !Origin.isSamePlace(stored, location.dataPath())) {
      throw new LakeException(
          ErrorCode.CATALOG_REFUSED,
          "The lake's data path changed to \"%s\" while it was open. Nothing was committed; open it again."
              .formatted(stored));
    }
  }

  private @Nullable State exactAt(long writeCount) {
    State known = seen;
    return known != null && known.writeCount == writeCount && database.dialect().isExclusive()
        ? known
        : null;
  }

  private Supplier<Head> read(CatalogSession session) {
    Supplier<Snapshot> snapshot = SnapshotStore.latest(session);
    Supplier<Map<OptionKey, String>> options = OptionStore.read(session);
    return () -> {
      Head head = new Head(snapshot.get(), options.get());
      if (versionOf(head.options) != version) {
        throw new LakeException(
            ErrorCode.CATALOG_REFUSED,
            "The lake was migrated to another format version while it was open. Open it again.");
      }
      return head;
    };
  }
}
