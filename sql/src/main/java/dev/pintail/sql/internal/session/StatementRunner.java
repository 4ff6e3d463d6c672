package dev.pintail.sql.internal.session;

import dev.pintail.engine.query.Failures;
import dev.pintail.engine.query.LargeStacks;
import dev.pintail.model.Cancellation;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs one session's work, so that it can be stopped. Statements get a thread with a large stack,
 * which the caller can also leave behind if it does not stop.
 */
public final class StatementRunner {
  private static final long POLL_MILLIS = 50;

  /** How long cancelled work is given to end and tidy up before its caller returns. */
  private static final Duration PATIENCE = Duration.ofSeconds(1);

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
      throw Failures.explain(e);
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
        CompletableFuture.supplyAsync(() -> cancellation.run(work), LargeStacks::run);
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
          throw Failures.explain(e.getCause() == null ? e : e.getCause());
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
      straggler = straggler.whenCompleteAsync((result, failure) -> tidying.run(), LargeStacks::run);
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

  private void awaitStraggler() {
    while (isHeld()) {
      Cancellation.pause(Duration.ofMillis(POLL_MILLIS));
    }
    straggler = null;
  }
}
