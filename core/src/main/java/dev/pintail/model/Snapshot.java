package dev.pintail.model;

import java.io.Serializable;
import java.time.Instant;

/** One version of a lake, with the counters from which the next commit takes its ids. */
public record Snapshot(
    long id, Instant time, long schemaVersion, long nextCatalogId, long nextFileId)
    implements Serializable {
  /** Stands for the snapshot that an open transaction will commit. */
  public static final long PENDING = Long.MAX_VALUE - 1;

  /** The end of something that has not ended. */
  public static final long NEVER = Long.MAX_VALUE;

  /**
   * Whether a reader at {@code snapshot} sees what happened at {@code event}, its own work
   * included.
   */
  public static boolean hasHappened(long event, long snapshot) {
    return event <= snapshot || event == PENDING;
  }

  public static boolean isVisible(long begin, long end, long snapshot) {
    return hasHappened(begin, snapshot) && !hasHappened(end, snapshot);
  }
}
