package dev.pintail.internal.commit;

import dev.pintail.internal.catalog.connection.CatalogSession;
import dev.pintail.internal.catalog.store.SnapshotStore;
import dev.pintail.model.ChangeKind;
import dev.pintail.model.ChangeSummary;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.model.ObjectId;
import dev.pintail.model.Snapshot;
import java.util.Collection;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The snapshots that others have committed since a transaction began. */
final class Rivals {
  final CatalogSession session;
  final Snapshot base;
  final Snapshot head;
  private @Nullable ChangeSummary changes;

  Rivals(CatalogSession session, Snapshot base, Snapshot head) {
    this.session = session;
    this.base = base;
    this.head = head;
  }

  /** Read only when needed, as that costs a request under the lock. */
  ChangeSummary changes() {
    if (changes == null) {
      changes = SnapshotStore.changesBetween(session, base.id(), head.id());
    }
    return changes;
  }

  /** Fails if a rival has any of these entries for the object. */
  void forbid(Collection<ChangeKind> kinds, ObjectId objectId, String ours) {
    for (ChangeKind kind : kinds) {
      if (changes().has(kind, objectId)) {
        throw conflict(ours, theirs(kind), summary -> summary.has(kind, objectId));
      }
    }
  }

  /** A conflict that names the first rival that passes the test. */
  LakeException conflict(String ours, String theirs, Predicate<ChangeSummary> culprit) {
    String snapshot =
        SnapshotStore.describe(session, base.id() + 1, head.id()).stream()
            .filter(info -> culprit.test(info.changes()))
            .findFirst()
            .map(info -> "snapshot " + info.snapshot().id())
            .orElse("a snapshot after " + base.id());
    return ErrorCode.CONFLICT.error(
        "Transaction conflict: this transaction %s, but %s %s. Nothing was committed; run the"
            + " transaction again.",
        ours, snapshot, theirs);
  }

  private static String theirs(ChangeKind kind) {
    return switch (kind) {
      case DROPPED_SCHEMA, DROPPED_TABLE, DROPPED_VIEW, DROPPED_SCALAR_MACRO, DROPPED_TABLE_MACRO ->
          "has dropped it";
      case ALTERED_TABLE, ALTERED_VIEW -> "has altered it";
      case INSERTED_INTO_TABLE, INLINED_INSERT -> "has inserted into it";
      case DELETED_FROM_TABLE, INLINED_DELETE -> "has deleted from it";
      case INLINE_FLUSH -> "has flushed it";
      case MERGE_ADJACENT, REWRITE_DELETE, COMPACTED_TABLE -> "has compacted it";
      default -> "has created it";
    };
  }
}
