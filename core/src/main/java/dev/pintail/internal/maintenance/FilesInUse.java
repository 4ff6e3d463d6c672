package dev.pintail.internal.maintenance;

import dev.pintail.internal.catalog.Catalog;
import dev.pintail.internal.catalog.connection.CatalogSession;
import dev.pintail.internal.catalog.store.FileInventory;
import dev.pintail.internal.catalog.store.FileStore;
import dev.pintail.internal.catalog.store.SnapshotStore;
import dev.pintail.storage.Storage;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The files that some table of the lake refers to, under any spelling of their paths. */
final class FilesInUse {
  private final Catalog catalog;
  private final Storage storage;
  private final Set<String> paths = new HashSet<>();
  private final Set<String> identities = new HashSet<>();
  private long nextFileId;
  private boolean countsScheduled;

  FilesInUse(Catalog catalog, Storage storage) {
    this.catalog = catalog;
    this.storage = storage;
  }

  /** Also counts files that wait for cleanup, which running readers may still need. */
  FilesInUse withScheduled() {
    countsScheduled = true;
    return this;
  }

  /** Learns of the files that were registered since the last call. */
  FilesInUse refresh(CatalogSession session) {
    long next = SnapshotStore.latest(session).get().nextFileId();
    if (next != nextFileId || paths.isEmpty()) {
      add(new FileInventory(session, catalog.dataPath()).pathsFrom(nextFileId));
      if (countsScheduled) {
        add(
            FileStore.scheduled(session, catalog.dataPath()).stream()
                .map(FileStore.Scheduled::path)
                .toList());
      }
      nextFileId = next;
    }
    return this;
  }

  void add(List<String> more) {
    more.stream().filter(paths::add).map(storage::identity).forEach(identities::add);
  }

  Set<String> paths() {
    return paths;
  }

  boolean contains(String path) {
    return paths.contains(path) || identities.contains(storage.identity(path));
  }
}
