package dev.pintail.maintenance;

import dev.pintail.internal.catalog.Catalog;
import dev.pintail.internal.catalog.connection.CatalogDatabase;
import dev.pintail.internal.catalog.connection.CatalogSession;
import dev.pintail.internal.catalog.store.ExpiryFence;
import dev.pintail.internal.catalog.store.ExpiryStore;
import dev.pintail.internal.catalog.store.SnapshotStore;
import dev.pintail.internal.commit.TableBounds;
import dev.pintail.internal.maintenance.Cleanup;
import dev.pintail.model.Settings;
import dev.pintail.model.Snapshot;
import dev.pintail.model.SnapshotInfo;
import dev.pintail.model.file.FileNamer;
import dev.pintail.storage.Storage;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * Expires snapshots, and deletes the files that no snapshot needs. None of this makes a snapshot,
 * or can be rolled back.
 */
public final class Retention {
  private final Catalog catalog;
  private final Storage storage;
  private final Ownership ownership;

  public Retention(Catalog catalog, Storage storage, Ownership ownership) {
    this.catalog = catalog;
    this.storage = storage;
    this.ownership = ownership;
  }

  /** What published and imported tables need of the lake's files. */
  public Claims claims() {
    return ownership.claims();
  }

  /** Why cleanup would refuse, as far as the catalog alone tells. */
  public Optional<String> doubt() {
    return ownership.doubtFromCatalog();
  }

  /** Returns the snapshots that have expired, or in a dry run would. */
  public List<SnapshotInfo> expireSnapshots(Expiry expiry, boolean dryRun) {
    Function<CatalogSession, List<SnapshotInfo>> choose =
        session -> {
          List<SnapshotInfo> all = SnapshotStore.describe(session, 0, Long.MAX_VALUE);
          Set<Snapshot> chosen =
              Set.copyOf(expiry.among(all.stream().map(SnapshotInfo::snapshot).toList()));
          return all.stream().filter(info -> chosen.contains(info.snapshot())).toList();
        };
    if (dryRun) {
      return catalog.read(choose);
    }
    FileNamer namer = catalog.namer();
    try {
      return catalog.write(
          Settings.DEFAULT,
          new CatalogDatabase.Work<>() {
            @Override
            public List<SnapshotInfo> run(CatalogSession session) {
              List<SnapshotInfo> snapshots = choose.apply(session);
              if (!snapshots.isEmpty()) {
                TableBounds bounds = new TableBounds(catalog, session);
                ExpiryStore.expire(
                    session,
                    snapshots.stream().map(info -> info.snapshot().id()).toList(),
                    catalog.dataPath(),
                    namer,
                    catalog.version());
                bounds.narrow();
                ExpiryFence.raise(session);
              }
              return snapshots;
            }

            @Override
            public boolean wasCommitted(CatalogSession session, List<SnapshotInfo> expired) {
              Set<Snapshot> left = Set.copyOf(SnapshotStore.all(session));
              return expired.stream().map(SnapshotInfo::snapshot).noneMatch(left::contains);
            }
          });
    } finally {
      catalog.forget();
    }
  }

  /**
   * Deletes the files that are scheduled for deletion, and returns their paths. One that the lake
   * still uses is kept, as is one that is {@link #claims claimed} or that is not the lake's.
   */
  public List<String> cleanUp(Deletion deletion, boolean dryRun) {
    return cleanup(deletion).addScheduled().run(dryRun);
  }

  /** Deletes the leftovers of writes that were never committed, and returns their paths. */
  public List<String> deleteOrphans(Deletion deletion, boolean dryRun) {
    return cleanup(deletion).addOrphans().run(dryRun);
  }

  /** Both, for routine maintenance, which asks nothing of the user while nothing is due. */
  public List<String> tidy(Deletion deletion, boolean dryRun) {
    Cleanup cleanup = cleanup(deletion).addScheduled().addOrphans();
    return cleanup.isIdleInDoubt() ? List.of() : cleanup.run(dryRun);
  }

  private Cleanup cleanup(Deletion deletion) {
    return new Cleanup(catalog, storage, ownership, deletion);
  }
}
