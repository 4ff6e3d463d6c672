package dev.pintail.internal.maintenance;

import dev.pintail.internal.catalog.Catalog;
import dev.pintail.internal.catalog.connection.CatalogSession;
import dev.pintail.internal.catalog.store.FileInventory;
import dev.pintail.internal.catalog.store.FileStore;
import dev.pintail.internal.catalog.store.SnapshotStore;
import dev.pintail.storage.Storage;
import java.util.HashSet;
import java.util.Set;

/** The files that some table of the lake refers to, under any spelling of their paths. */
final class FilesInUse {
  private final Catalog catalog;
  private final Storage storage;
  private final Set<String> paths = new HashSet<>();
  private final Set<String> identities = new HashSet<>();
  private final boolean countsScheduled;
  private long nextFileId;

  /** It may also count files that wait for cleanup, which running readers may still need. */
  FilesInUse(Catalog catalog, Storage storage, boolean countsScheduled) {
    this.countsScheduled = countsScheduled;
    this.catalog = catalog;
    this.storage = storage;
  }

  /** Learns of the files that were registered since the last call. */
  FilesInUse refresh(CatalogSession session) {
    long next = SnapshotStore.latest(session).get().nextFileId();
    if (next != nextFileId || paths.isEmpty()) {
      new FileInventory(session, catalog.dataPath()).pathsFrom(nextFileId).forEach(this::add);
      if (countsScheduled) {
        FileStore.scheduled(session, catalog.dataPath()).forEach(file -> add(file.path()));
      }
      nextFileId = next;
    }
    return this;
  }

  void add(String path) {
    if (paths.add(path)) {
      identities.add(storage.identity(path));
    }
  }

  Set<String> paths() {
    return paths;
  }

  boolean contains(String path) {
    return paths.contains(path) || identities.contains(storage.identity(path));
  }
}
