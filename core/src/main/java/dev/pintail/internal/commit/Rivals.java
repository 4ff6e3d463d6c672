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
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.LongPredicate;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The snapshots that others have committed since a transaction began. Each is read once. */
final class Rivals {
  private static final int MAX_READ_UNDER_LOCK = 2_000;

  /** Snapshots with the same entries, of which a busy lake has many. */
  private record Alike(ChangeSummary changes, NavigableSet<Long> ids) {}

  final Snapshot base;
  private final Map<String, Alike> byText = new HashMap<>();
  private Snapshot newest;
  private boolean intact = true;
  private boolean baseExpired;

  private @Nullable Look readFor;

  Rivals(Snapshot base) {
    this.base = base;
    this.newest = base;
  }

  /** Call it only when needed, as it costs a request under the lock. */
  Rivals readIn(Look look) {
    if (look.equals(readFor)) {
      return this;
    }
    long head = look.head().id();
    if (look.locked() && head - newest.id() > MAX_READ_UNDER_LOCK) {
      throw Unready.refusal(Unready.Need.CATCH_UP);
    }
    CatalogSession session = look.session();
    Supplier<Optional<Snapshot>> first = SnapshotStore.findLater(session, base.id());
    long kept = 0;
    if (!newest.equals(base)) {
      // What was read before may have expired since, or have been lost in a failover.
      Supplier<Optional<Snapshot>> last = SnapshotStore.findLater(session, newest.id());
      kept = SnapshotStore.count(session, base.id(), newest.id());
      intact &= last.get().equals(Optional.of(newest));
    }
    for (var some : SnapshotStore.byChanges(session, newest.id(), head).entrySet()) {
      byText
          .computeIfAbsent(
              some.getKey(), text -> new Alike(ChangeSummary.parse(text), new TreeSet<>()))
          .ids
          .addAll(some.getValue());
      kept += some.getValue().size();
    }
    intact &= kept == head - base.id();
    baseExpired = first.get().isEmpty();
    newest = look.head();
    readFor = look;
    return this;
  }

  /** The ids of those whose changes pass the test. */
  NavigableSet<Long> that(Predicate<ChangeSummary> test) {
    NavigableSet<Long> ids = new TreeSet<>();
    matching(test).forEach(ids::addAll);
    return ids;
  }

  /** The same as a test of ids, which costs nothing however many they are. */
  LongPredicate isOneThat(Predicate<ChangeSummary> test) {
    List<NavigableSet<Long>> groups = matching(test).toList();
    return id -> id > base.id() && groups.stream().anyMatch(ids -> ids.contains(id));
  }

  /** The last whose changes pass the test, or else the base. */
  long lastThat(Predicate<ChangeSummary> test) {
    return matching(test).mapToLong(NavigableSet::last).max().orElse(base.id());
  }

  boolean areKnown() {
    return intact && matching(changes -> !changes.complete()).findAny().isEmpty();
  }

  boolean hasBaseExpired() {
    return baseExpired;
  }

  /** Fails if a rival has any of these entries for the object. */
  void forbid(Collection<ChangeKind> kinds, ObjectId objectId, String ours) {
    for (ChangeKind kind : kinds) {
      Predicate<ChangeSummary> culprit = changes -> changes.has(kind, objectId);
      if (lastThat(culprit) > base.id()) {
        throw conflict(ours, theirs(kind), culprit);
      }
    }
  }

  /** A conflict that names the first rival that passes the test. */
  LakeException conflict(String ours, String theirs, Predicate<ChangeSummary> culprit) {
    return conflict(
        ours, theirs, matching(culprit).mapToLong(NavigableSet::first).min().orElse(base.id()));
  }

  LakeException conflict(String ours, String theirs, long culprit) {
    return ErrorCode.CONFLICT.error(
        "Transaction conflict: this transaction %s, but %s %s. Nothing was committed; run the"
            + " transaction again.",
        ours,
        culprit > base.id() ? "snapshot " + culprit : "a snapshot after " + base.id(),
        theirs);
  }

  LakeException unknown(String ours) {
    String theirs = "has expired or is not understood, so its changes are unknown";
    return conflict(ours, theirs, changes -> !changes.complete());
  }

  private Stream<NavigableSet<Long>> matching(Predicate<ChangeSummary> test) {
    return byText.values().stream().filter(alike -> test.test(alike.changes)).map(Alike::ids);
  }

  private static String theirs(ChangeKind kind) {
    return switch (kind) {
      case ALTERED_TABLE, ALTERED_VIEW -> "has altered it";
      case COMPACTED_TABLE -> "has compacted it";
      default -> "has dropped it";
    };
  }
}
