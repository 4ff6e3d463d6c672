package dev.pintail.testkit.interleaving;

import java.util.EnumMap;
import java.util.Map;

/** How often the histories have reached what. It is safe for many threads. */
public final class Tally {
  /** What is counted, beside the reasons for conflicts. */
  public enum Event {
    HISTORY,
    COMMIT,
    CONFLICT,
    /** A commit that relied on a table's rows, after a rival had changed the table. */
    REBASED,
    /** A commit of deletes whose rows a rival had flushed or compacted. */
    FOLLOWED_MOVED_ROWS,
    /** A flush or compaction that committed after a rival had deleted from its sources. */
    CARRIED_DELETES,
    /** A commit during which a rival committed. */
    OVERTAKEN_WHILE_COMMITTING,
    /** A commit that made empty snapshots before its own. */
    PADDED,
    FAULT,
    COMMITTED_DESPITE_FAULT
  }

  private final Map<Event, Long> events = new EnumMap<>(Event.class);
  private final Map<Reason, Long> reasons = new EnumMap<>(Reason.class);

  public synchronized long count(Event event) {
    return events.getOrDefault(event, 0L);
  }

  synchronized void add(Event event, boolean happened) {
    events.merge(event, happened ? 1L : 0L, Long::sum);
  }

  synchronized void addConflict(Reason reason) {
    add(Event.CONFLICT, true);
    reasons.merge(reason, 1L, Long::sum);
  }

  @Override
  public synchronized String toString() {
    return events + "\nConflicts by their first reason: " + reasons;
  }
}
