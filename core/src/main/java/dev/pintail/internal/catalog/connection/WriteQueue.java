package dev.pintail.internal.catalog.connection;

import dev.pintail.model.Cancellation;
import dev.pintail.model.ErrorCode;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;

/** Writers of one process queue here, in order, whichever {@code Lake} they came through. */
public final class WriteQueue {
  private final ReentrantLock lock = new ReentrantLock(true);
  private final AtomicLong count = new AtomicLong();

  /** Grows as each write starts and ends, so it is odd during one. */
  public long writeCount() {
    return count.get();
  }

  void enter(Dialect dialect) throws InterruptedException {
    long start = System.nanoTime();
    // Each new try goes to the end of the queue, so the tries are long.
    while (!lock.tryLock(dialect.timeouts().lockRequest().toMillis(), TimeUnit.MILLISECONDS)) {
      Cancellation.check();
      if (System.nanoTime() - start > dialect.timeouts().queue().toNanos()) {
        throw ErrorCode.LOCKED.error(
            "Gave up waiting for another writer of %s in this process.", dialect.description());
      }
    }
    count.incrementAndGet();
  }

  void leave() {
    count.incrementAndGet();
    lock.unlock();
  }
}
