package dev.pintail.engine.query;

import java.util.concurrent.Executor;
import java.util.concurrent.Executors;

/**
 * Threads for calls into DuckDB. It recurses on the stack of the thread that calls it, and an
 * overflow there ends the JVM.
 */
public final class LargeStacks {
  /** Address space, of which only the part that is used takes memory. */
  private static final long STACK_BYTES = 128L << 20;

  /** One pool for the process, as its threads hold no state and end when idle. */
  private static final Executor THREADS =
      Executors.newCachedThreadPool(
          task -> {
            Thread thread = new Thread(null, task, "pintail-statement", STACK_BYTES, false);
            thread.setDaemon(true);
            return thread;
          });

  private LargeStacks() {}

  /** Starts a task, and does not wait for it. */
  public static void run(Runnable task) {
    THREADS.execute(task);
  }
}
