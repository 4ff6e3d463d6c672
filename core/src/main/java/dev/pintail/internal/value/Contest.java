package dev.pintail.internal.value;

import java.util.function.Supplier;

/** Goes with a conflict, as a suppressed exception, and tells how to get ahead of the rivals. */
public final class Contest extends Exception {
  /** Runs work while the rivals wait. */
  public interface Turn {
    <T> T take(Supplier<T> work);
  }

  private final transient Turn turn;
  private final boolean hasQueue;

  public Contest(Turn turn, boolean hasQueue) {
    super("Other transactions are changing the same tables.", null, false, false);
    this.turn = turn;
    this.hasQueue = hasQueue;
  }

  public Turn turn() {
    return turn;
  }

  /** Whether others were already taking turns, so that a try without one would be in vain. */
  public boolean hasQueue() {
    return hasQueue;
  }
}
