package dev.pintail.internal.catalog;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.pintail.internal.catalog.connection.CatalogSession;
import dev.pintail.internal.catalog.store.DefinitionReader;
import dev.pintail.model.Definitions;
import dev.pintail.model.FormatVersion;
import dev.pintail.model.Snapshot;
import dev.pintail.model.TableId;
import dev.pintail.model.file.InlinedTable;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * What stays the same throughout a schema version. A restored catalog gives its versions out again,
 * so an entry serves only snapshots that are proved to share a history with it.
 */
final class DefinitionCache {
  private static final long MAX_WEIGHT = 100_000;

  /** Enough for the threads of a process to each find the snapshot that they last saw. */
  private static final int MAX_WITNESSES = 64;

  private final String dataPath;
  private final FormatVersion version;
  private final Cache<Long, Entry> bySchemaVersion =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(MAX_WEIGHT)
          .weigher((Long key, Entry entry) -> 1_000 + entry.definitions.relations().size())
          .build();

  /** One schema version of one history. */
  static final class Entry {
    final Definitions definitions;
    final Map<TableId, Optional<InlinedTable>> newestInlinedTables = new ConcurrentHashMap<>();

    private final Deque<Snapshot> witnesses = new ArrayDeque<>();

    private Entry(Definitions definitions) {
      this.definitions = definitions;
    }

    private synchronized boolean holdsAt(Snapshot snapshot) {
      return witnesses.contains(snapshot);
    }

    private synchronized void addWitness(Snapshot snapshot) {
      if (!snapshot.equals(witnesses.peekFirst())) {
        witnesses.addFirst(snapshot);
      }
      if (witnesses.size() > MAX_WITNESSES) {
        witnesses.removeLast();
      }
    }

    private synchronized Snapshot lastWitness() {
      return witnesses.getFirst();
    }
  }

  DefinitionCache(String dataPath, FormatVersion version) {
    this.dataPath = dataPath;
    this.version = version;
  }

  @Nullable Entry provedAt(Snapshot snapshot) {
    Entry entry = bySchemaVersion.getIfPresent(snapshot.schemaVersion());
    return entry != null && entry.holdsAt(snapshot) ? entry : null;
  }

  Entry load(CatalogSession session, Snapshot snapshot) {
    Entry entry = bySchemaVersion.getIfPresent(snapshot.schemaVersion());
    if (entry != null && entry.holdsAt(snapshot)) {
      return entry;
    }
    Lineage wanted = new Lineage(session, snapshot);
    boolean reusable = entry != null && new Lineage(session, entry.lastWitness()).isPresent();
    wanted.requirePresent();
    if (entry == null || !reusable) {
      entry = new Entry(new DefinitionReader(session, snapshot.id()).read(dataPath, version));
    }
    entry.addWitness(snapshot);
    bySchemaVersion.put(snapshot.schemaVersion(), entry);
    return entry;
  }

  /** Notes that two snapshots are of one history. */
  void link(Snapshot known, Snapshot other) {
    Entry entry = provedAt(known);
    if (entry != null && known.schemaVersion() == other.schemaVersion()) {
      entry.addWitness(other);
    }
  }

  void clear() {
    bySchemaVersion.invalidateAll();
  }
}
