package dev.pintail.internal.value;

import dev.pintail.model.Cancellation;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.LoggerFactory;

/** A call in native code or on a socket, which a watching thread wakes if its work should stop. */
public final class BlockedCall {
  /** The watcher outlives the last call by this many rounds, so that the next need not start it. */
  private static final int IDLE_ROUNDS = 50;

  private static final Set<BlockedCall> CALLS = ConcurrentHashMap.newKeySet();
  private static final AtomicBoolean WATCHED = new AtomicBoolean();

  private final Thread thread = Thread.currentThread();
  private final Cancellation cancellation;
  private final Runnable wake;
  private boolean returned;
  private volatile boolean beingWoken;

  private BlockedCall(Cancellation cancellation, Runnable wake) {
    this.cancellation = cancellation;
    this.wake = wake;
  }

  public static BlockedCall enter(Cancellation cancellation, Runnable wake) {
    BlockedCall call = new BlockedCall(cancellation, wake);
    CALLS.add(call);
    if (!WATCHED.get() && WATCHED.compareAndSet(false, true)) {
      start("pintail-watcher", BlockedCall::watch);
    }
    return call;
  }

  public synchronized void leave() {
    returned = true;
    CALLS.remove(this);
  }

  private static void watch() {
    do {
      for (int idle = 0; idle < IDLE_ROUNDS; idle = CALLS.isEmpty() ? idle + 1 : 0) {
        LockSupport.parkNanos(Cancellation.POLL_NANOS);
        CALLS.forEach(BlockedCall::wakeIfCancelled);
      }
      WATCHED.set(false);
    } while (!CALLS.isEmpty() && WATCHED.compareAndSet(false, true));
  }

  private void wakeIfCancelled() {
    if (!beingWoken && (cancellation.wasRequested() || thread.isInterrupted())) {
      beingWoken = true;
      // Waking may itself wait for a server, which must not hold up the other calls.
      start("pintail-waker", this::wakeUntilReturned);
    }
  }

  private void wakeUntilReturned() {
    // A request that comes just before the call begins is forgotten, so once is not enough.
    while (wakeOnce()) {
      LockSupport.parkNanos(Cancellation.POLL_NANOS);
    }
  }

  private synchronized boolean wakeOnce() {
    try {
      if (!returned) {
        wake.run();
      }
    } catch (RuntimeException e) {
      LoggerFactory.getLogger(BlockedCall.class).debug("Could not wake a cancelled call", e);
    }
    return !returned;
  }

  private static void start(String name, Runnable task) {
    Thread thread = new Thread(task, name);
    thread.setDaemon(true);
    thread.start();
  }
}
