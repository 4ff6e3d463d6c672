package dev.pintail.internal.commit;

import dev.pintail.internal.catalog.connection.CatalogSession;
import dev.pintail.model.Snapshot;

/** One catalog transaction in which a commit looks at its rivals. It equals no other. */
final class Look {
  private final CatalogSession session;
  private final Snapshot head;
  private final boolean locked;

  /**
   * Under the lock, PostgreSQL shows DuckDB's commits as they happen. The attempt then fails, but
   * what it has read of files and rows must not be kept.
   */
  Look(CatalogSession session, Snapshot head, boolean locked) {
    this.session = session;
    this.head = head;
    this.locked = locked;
  }

  CatalogSession session() {
    return session;
  }

  Snapshot head() {
    return head;
  }

  boolean locked() {
    return locked;
  }
}
