package dev.pintail.sql.internal.session;

import dev.pintail.model.Cancellation;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs one session's work, so that it can be stopped. DuckDB recurses on the stack of the thread
 * that calls it, and an overflow there ends the JVM. So statements get a thread with a large stack,
 * which the caller can also leave behind if it does not stop.
 */
public final class StatementRunner {
  /** Address space, of which only the part that is used takes memory. */
  private static final long STACK_BYTES = 128L << 20;

  private static final long POLL_MILLIS = 50;

  /** How long cancelled work is given to end and tidy up before its caller returns. */
  private static final Duration PATIENCE = Duration.ofSeconds(1);

  private static final ExecutorService THREADS =
      Executors.newCachedThreadPool(
          task -> {
            Thread thread = new Thread(null, task, "pintail-statement", STACK_BYTES, false);
            thread.setDaemon(true);
            return thread;
          });

  private final Runnable stopEngine;
  private volatile @Nullable Cancellation running;

  /** Work that was left behind. The session's state is its own until it ends. */
  private @Nullable CompletableFuture<?> straggler;

  public StatementRunner(Runnable stopEngine) {
    this.stopEngine = stopEngine;
  }

  /** For any thread. */
  public void cancel() {
    Cancellation cancellation = running;
    if (cancellation != null) {
      cancellation.request();
      stopEngine.run();
    }
  }

  /** Does shallow work on the caller's thread, which saves two switches of thread. */
  public <T> T here(Supplier<T> work) {
    Cancellation cancellation = new Cancellation();
    running = cancellation;
    try {
      return cancellation.run(
          () -> {
            awaitStraggler();
            return work.get();
          });
    } catch (RuntimeException | StackOverflowError | OutOfMemoryError e) {
      throw explain(e);
    } finally {
      running = null;
    }
  }

  /** Whether work that was left behind has yet to end. */
  public boolean isHeld() {
    return straggler != null && !straggler.isDone();
  }

  /** Looks at the session's state, even on an interrupted thread. */
  public <T> T whenIdle(Supplier<T> look) {
    return straggler == null ? look.get() : here(look);
  }

  /** Does work on another thread. It is called within {@link #here}. */
  public <T> T aside(Supplier<T> work) {
    Cancellation.check();
    Cancellation cancellation = Cancellation.current();
    CompletableFuture<T> outcome =
        CompletableFuture.supplyAsync(() -> cancellation.run(work), THREADS);
    boolean interrupted = false;
    long waitedMillis = 0;
    try {
      while (waitedMillis < PATIENCE.toMillis() || !cancellation.isDoomed()) {
        try {
          return outcome.get(POLL_MILLIS, TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
          interrupted = true;
          cancel();
        } catch (TimeoutException stillRunning) {
          waitedMillis += cancellation.wasRequested() ? POLL_MILLIS : 0;
        } catch (ExecutionException e) {
          if (e.getCause() instanceof Error error) {
            throw error;
          }
          throw explain(e.getCause() == null ? e : e.getCause());
        }
      }
      straggler = outcome;
      throw Cancellation.failure();
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /** Tidies up, even on an interrupted thread. If work was left behind, it does so after that. */
  public void tidy(Runnable tidying) {
    if (straggler != null && !straggler.isDone()) {
      straggler = straggler.whenCompleteAsync((result, failure) -> tidying.run(), THREADS);
      return;
    }
    boolean interrupted = Thread.interrupted();
    try {
      tidying.run();
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /** Any failure, as one that a user can be shown. */
  public static LakeException explain(Throwable failure) {
    if (failure instanceof LakeException known) {
      // An interrupt closes the file that is being read or written.
      return known.code() == ErrorCode.STORAGE && Thread.currentThread().isInterrupted()
          ? Cancellation.failure()
          : known;
    }
    if (failure instanceof StackOverflowError) {
      return new LakeException(ErrorCode.LIMIT, "The statement is nested too deeply.");
    }
    if (failure instanceof OutOfMemoryError) {
      return new LakeException(
          ErrorCode.LIMIT,
          "The statement needs more memory than Java was given. Raise -Xmx.",
          failure);
    }
    return new LakeException(
        ErrorCode.INTERNAL, "Internal error, which is a bug in Pintail: " + failure, failure);
  }

  private void awaitStraggler() {
    while (isHeld()) {
      Cancellation.pause(Duration.ofMillis(POLL_MILLIS));
    }
    straggler = null;
  }
}
