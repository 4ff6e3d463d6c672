package dev.pintail.scan;

import dev.pintail.model.Snapshot;
import java.time.Instant;
import java.util.List;

/**
 * Finds the snapshots that may have been committed in a span of time, both ends included. An
 * expired snapshot has lost its time, so it counts unless its neighbours rule it out.
 */
public final class Timeline {
  private final List<Snapshot> kept;

  Timeline(List<Snapshot> kept) {
    this.kept = kept;
  }

  /** One more than the newest id if there is none. */
  public long firstSince(Instant time) {
    long previous = -1;
    for (Snapshot snapshot : kept) {
      if (!snapshot.time().isBefore(time)) {
        return snapshot.time().equals(time) ? snapshot.id() : previous + 1;
      }
      previous = snapshot.id();
    }
    return previous + 1;
  }

  /** -1 if there is none. */
  public long lastUntil(Instant time) {
    long next = kept.get(kept.size() - 1).id() + 1;
    for (int i = kept.size() - 1; i >= 0; i--) {
      Snapshot snapshot = kept.get(i);
      if (!snapshot.time().isAfter(time)) {
        return snapshot.time().equals(time) ? snapshot.id() : next - 1;
      }
      next = snapshot.id();
    }
    return next - 1;
  }
}
