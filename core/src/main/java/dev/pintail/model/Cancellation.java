package dev.pintail.model;

import dev.pintail.internal.value.BlockedCall;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A request to stop one piece of work. The static methods are for the work itself, which also stops
 * when its thread is interrupted.
 */
public final class Cancellation {
  /** A call that blocks. */
  public interface Call<T, E extends Exception> {
    T make() throws E;
  }

  public static final long POLL_NANOS = Duration.ofMillis(20).toNanos();

  private static final ThreadLocal<@Nullable Cancellation> CURRENT = new ThreadLocal<>();

  private volatile boolean requested;
  private int commitsUnderWay;

  /** Does work on this thread, which {@link #request} can stop. */
  public <T> T run(Supplier<T> work) {
    Cancellation outer = CURRENT.get();
    CURRENT.set(this);
    try {
      return work.get();
    } finally {
      CURRENT.set(outer);
    }
  }

  public void request() {
    requested = true;
  }

  public boolean wasRequested() {
    return requested;
  }

  /** Whether the work is sure to commit nothing more, however long it takes to end. */
  public synchronized boolean isDoomed() {
    return requested && commitsUnderWay == 0;
  }

  /** The cancellation of this thread's work, to hand to the threads that help with it. */
  public static Cancellation current() {
    Cancellation current = CURRENT.get();
    return current != null ? current : new Cancellation();
  }

  /** Whether this thread's work should stop. */
  public static boolean isRequested() {
    Cancellation current = CURRENT.get();
    return (current != null && current.requested) || Thread.currentThread().isInterrupted();
  }

  /** Fails if this thread's work should stop. */
  public static void check() {
    if (isRequested()) {
      throw failure();
    }
  }

  public static LakeException failure() {
    return ErrorCode.CANCELLED.error("The statement was cancelled.");
  }

  /** Sleeps, and fails as soon as the work should stop. */
  public static void pause(Duration time) {
    check();
    long end = System.nanoTime() + time.toNanos();
    for (long left = time.toNanos(); left > 0; left = end - System.nanoTime()) {
      LockSupport.parkNanos(Math.min(left, POLL_NANOS));
      check();
    }
  }

  /**
   * Makes a call that blocks where neither a request nor an interrupt reaches it. Once the work
   * should stop, another thread runs {@code wake} again and again, but never after this returns.
   */
  public static <T, E extends Exception> T waking(Runnable wake, Call<T, E> call) throws E {
    BlockedCall blocked = BlockedCall.enter(current(), wake);
    try {
      return call.make();
    } finally {
      blocked.leave();
    }
  }

  /**
   * Begins a commit, unless the work should stop. Nobody is told that the work was cancelled before
   * the commit has ended, since it may still succeed.
   */
  public static <T> T committing(Supplier<T> commit) {
    Cancellation current = current();
    current.beginCommit();
    try {
      return commit.get();
    } finally {
      current.endCommit();
    }
  }

  /** The first half of {@link #committing}, for a commit that is the last step of the work. */
  public synchronized void beginCommit() {
    check();
    commitsUnderWay++;
  }

  public synchronized void endCommit() {
    commitsUnderWay--;
  }
}
