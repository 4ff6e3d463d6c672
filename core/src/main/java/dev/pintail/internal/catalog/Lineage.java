package dev.pintail.internal.catalog;

import dev.pintail.internal.catalog.connection.CatalogSession;
import dev.pintail.internal.catalog.store.SnapshotStore;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.model.Snapshot;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Asks whether a snapshot that was seen earlier is part of the history that the catalog holds now.
 * After a restore or a failover its id may be another's, but not with the same time to the
 * microsecond. The question travels with the session's next request, or else is put only when the
 * answer is needed.
 */
final class Lineage {
  private final CatalogSession session;
  private final Snapshot snapshot;
  private final Supplier<Optional<Snapshot>> stored;

  Lineage(CatalogSession session, Snapshot snapshot) {
    this.session = session;
    this.snapshot = snapshot;
    this.stored =
        session.dialect().pipelines()
            ? SnapshotStore.findLater(session, snapshot.id())
            : () -> SnapshotStore.find(session, snapshot.id());
  }

  boolean isPresent() {
    return stored.get().equals(Optional.of(snapshot));
  }

  /** Fails if the snapshot is lost. It is not if it has expired, and then the answer is false. */
  boolean requireNotLost() {
    Optional<Snapshot> found = stored.get();
    if (found.isPresent()
        ? !found.get().equals(snapshot)
        : SnapshotStore.latest(session).get().id() < snapshot.id()) {
      throw lost(snapshot);
    }
    return found.isPresent();
  }

  void requirePresent() {
    if (!requireNotLost()) {
      throw SnapshotStore.notFound(snapshot.id());
    }
  }

  static LakeException lost(Snapshot snapshot) {
    return ErrorCode.CONFLICT.error(
        "Transaction conflict: snapshot %s, which was being read, is no longer part of the lake."
            + " The catalog has been restored, or has failed over to a server that lacks it."
            + " Nothing was committed; run the transaction again.",
        snapshot.id());
  }
}
