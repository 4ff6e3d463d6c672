package dev.pintail.engine.internal.cursor;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.pintail.engine.internal.cursor.Source.Batch;
import dev.pintail.engine.query.LargeStacks;
import dev.pintail.model.Cancellation;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import java.io.IOException;
import java.sql.SQLException;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Fetches a query's batches a little ahead of their reader. It does so on another thread, since a
 * fetch runs the query on the caller's stack, and holds none while it is far enough ahead.
 */
public final class Feed {
  private static final long AHEAD_BYTES = 1 << 20;

  /** How long a stopped query is given to end before it is left to do so by itself. */
  private static final long PATIENCE_MILLIS = 1_000;

  private final Origin origin;
  private final Backlog backlog = new Backlog();
  private final Cancellation stop = new Cancellation();
  private Source source;
  private long rowsLeft = Long.MAX_VALUE;
  private long nanosLeft = Long.MAX_VALUE;
  private long fetchStart;

  private boolean started;
  private boolean fetching;
  private boolean awaited;
  private boolean draining;
  private boolean delivered;
  private boolean cancelled;
  private boolean ended;
  private boolean closed;
  private @Nullable RuntimeException failure;

  Feed(Origin origin, Source source) {
    this.origin = origin;
    this.source = source;
  }

  /** Whether the driver's result is as the query left it. */
  synchronized boolean isUntouched() {
    return !started;
  }

  synchronized void use(Source other) {
    source = other;
  }

  synchronized void limitRows(long count) {
    rowsLeft = count;
  }

  synchronized void limitTime(long nanos) {
    nanosLeft = nanos;
  }

  /** The next batch; null after the last. */
  synchronized @Nullable Batch take() {
    for (boolean waited = false; !closed; waited = true) {
      if (backlog.isEmpty() && ended) {
        requireSuccess();
        return null;
      }
      // The first batch, and the end of a short result, are there however late a stop comes.
      if (backlog.isEmpty() ? waited : delivered) {
        requireNotStopped();
      }
      if (!backlog.isEmpty()) {
        Batch batch = backlog.remove(source);
        delivered = true;
        awaited = false;
        if (backlog.bytes() < AHEAD_BYTES / 2) {
          resume();
        }
        return batch;
      }
      awaited = true;
      resume();
      pause();
    }
    throw Cancellation.failure();
  }

  /** Fetches all the rest. {@code check} is run now and then, and may give up by failing. */
  public synchronized void drain(Runnable check) {
    draining = true;
    try {
      for (resume(); !ended; pause()) {
        check.run();
      }
    } finally {
      draining = false;
    }
  }

  /** Whether the query has ended, once fetching that is under way has had a moment to finish. */
  public synchronized boolean endsAtOnce() {
    if (fetching) {
      awaitIdle(NANOSECONDS.toMillis(Cancellation.POLL_NANOS));
    }
    return ended;
  }

  synchronized void requireSuccess() {
    if (failure != null) {
      throw failure;
    }
  }

  synchronized void cancel() {
    cancelled = true;
    if (delivered) {
      stop.request();
    }
    notifyAll();
  }

  /** For the Java functions that the query calls. */
  public boolean isStopping() {
    return stop.wasRequested();
  }

  /** Stops the query. A reader gets the rows that were fetched, and then a failure. */
  public void halt() {
    synchronized (this) {
      stop.request();
      if (fetching) {
        origin.interrupt();
        awaitIdle(PATIENCE_MILLIS);
      }
      if (fetching || ended) {
        return;
      }
      started = true;
      fetching = true;
    }
    end(Cancellation.failure());
  }

  void close() {
    synchronized (this) {
      closed = true;
      backlog.clear();
    }
    halt();
  }

  private void requireNotStopped() {
    if (cancelled || Thread.currentThread().isInterrupted()) {
      throw Cancellation.failure();
    }
    if (!ended && nanosLeft < (fetching ? System.nanoTime() - fetchStart : 0)) {
      throw new LakeException(
          ErrorCode.CANCELLED, "The query was stopped at its time limit.", new TimeoutException());
    }
  }

  private boolean isWanted() {
    return draining
        || (awaited && backlog.isEmpty())
        || (source.likesToRunAhead() && backlog.bytes() < AHEAD_BYTES);
  }

  private void resume() {
    if (!fetching && !ended && isWanted()) {
      LargeStacks.run(() -> stop.run(this::fetchWhileWanted));
      started = true;
      fetching = true;
      fetchStart = System.nanoTime();
    }
  }

  private @Nullable Void fetchWhileWanted() {
    try {
      if (Cancellation.waking(origin::interrupt, this::reachesEnd)) {
        end(null);
      }
    } catch (Exception | Error e) {
      end(origin.translate(e));
    }
    return null;
  }

  private boolean reachesEnd() throws SQLException, IOException {
    while (true) {
      long maxRows;
      boolean ahead;
      synchronized (this) {
        Cancellation.check();
        if (!isWanted()) {
          nanosLeft -= System.nanoTime() - fetchStart;
          fetching = false;
          notifyAll();
          return false;
        }
        maxRows = rowsLeft;
        ahead = draining;
      }
      Batch batch = source.fetch(maxRows, ahead);
      if (batch == null) {
        return true;
      }
      add(batch);
    }
  }

  private synchronized void add(Batch batch) {
    rowsLeft -= batch.rows();
    if (closed) {
      batch.free();
    } else {
      backlog.add(batch);
    }
    if (awaited) {
      notifyAll();
    }
  }

  private void end(@Nullable RuntimeException outcome) {
    try {
      try {
        source.finish();
      } finally {
        origin.end();
      }
    } catch (IOException | RuntimeException e) {
      LoggerFactory.getLogger(Feed.class).debug("Could not free a query", e);
    } finally {
      synchronized (this) {
        failure = outcome;
        ended = true;
        fetching = false;
        notifyAll();
      }
    }
  }

  private void awaitIdle(long millis) {
    long deadline = System.nanoTime() + MILLISECONDS.toNanos(millis);
    while (fetching && System.nanoTime() < deadline) {
      pause();
    }
  }

  /** Waits for news, but not long. An interrupt is kept for the caller to see. */
  @SuppressWarnings("WaitNotInLoop") // Each caller has the loop.
  private void pause() {
    boolean interrupted = Thread.interrupted();
    try {
      wait(NANOSECONDS.toMillis(Cancellation.POLL_NANOS));
    } catch (InterruptedException e) {
      interrupted = true;
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
