package dev.pintail.internal.value;

import java.util.function.Supplier;

/** Goes with a conflict, as a suppressed exception, and tells how to get ahead of the rivals. */
public final class Contest extends Exception {
  /** Runs work while the rivals wait. */
  public interface Turn {
    <T> T take(Supplier<T> work);
  }

  private final transient Turn turn;

  public Contest(Turn turn) {
    super("Other transactions are changing the same tables.", null, false, false);
    this.turn = turn;
  }

  public Turn turn() {
    return turn;
  }
}
