package dev.pintail.internal.catalog.connection;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.pintail.internal.catalog.embedded.CatalogFile;
import dev.pintail.model.Cancellation;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.model.Settings;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Runs short transactions on the catalog, over a few connections that it keeps open. */
public final class CatalogDatabase implements AutoCloseable {
  private static final int MAX_READERS = 4;

  /** Writers of one process queue here, in order, whichever {@code Lake} they came through. */
  private static final Cache<Object, WriteQueue> WRITE_QUEUES =
      Caffeine.newBuilder().weakValues().executor(Runnable::run).build();

  private final Dialect dialect;
  private final InstantSource clock;
  private final UnaryOperator<Connection> wrapper;
  private final WriteQueue writeQueue;
  private final Semaphore readers = new Semaphore(MAX_READERS);
  private final Deque<CatalogSession> idle = new ConcurrentLinkedDeque<>();
  private volatile boolean everConnected;
  private volatile boolean closed;

  private static final class WriteQueue {
    final ReentrantLock lock = new ReentrantLock(true);
    final AtomicLong writeCount = new AtomicLong();
  }

  /** Work under the write lock. It may run several times, until one run commits. */
  public interface Work<T> {
    T run(CatalogSession session);

    /**
     * Called under the lock after a lost connection, with the result of the run whose fate is
     * unknown.
     */
    default boolean wasCommitted(CatalogSession session, T result) {
      return false;
    }

    /**
     * Asked next, of a run that has not committed. One that was a single request never held the
     * lock, and may still be on its way.
     */
    default boolean mayStillCommit(CatalogSession session, T result) {
      return false;
    }

    /** Whether the first run built on a guess, so that its refusal uses up no retry. */
    default boolean hasGuessed() {
      return false;
    }

    /** Called before the next writer of this process gets its turn. */
    default void committed(T result) {}
  }

  public CatalogDatabase(Dialect dialect, InstantSource clock, UnaryOperator<Connection> wrapper) {
    this.clock = clock;
    this.wrapper = wrapper;
    this.dialect = dialect;
    Object key = dialect.file().<Object>map(file -> CatalogFile.identity(file.path())).orElse(this);
    this.writeQueue = WRITE_QUEUES.get(key, unused -> new WriteQueue());
  }

  public InstantSource clock() {
    return clock;
  }

  public Dialect dialect() {
    return dialect;
  }

  /** Grows as each write of this process starts and ends, so it is odd during one. */
  public long writeCount() {
    return writeQueue.writeCount.get();
  }

  /** Reads one consistent state of the catalog. */
  public <T> T read(Function<CatalogSession, T> work) {
    enterReaders();
    try {
      Retries retries = new Retries(dialect, Settings.DEFAULT);
      while (true) {
        try {
          return inTransaction(dialect::beginRead, work);
        } catch (CatalogSession.Failure failure) {
          retries.pauseOrThrow(failure.reason, everConnected);
        }
      }
    } finally {
      readers.release();
    }
  }

  /** Runs work under the lake's write lock, and commits it. */
  public <T> T write(Settings settings, Work<T> work) {
    enterQueue();
    writeQueue.writeCount.incrementAndGet();
    try {
      T result =
          Cancellation.committing(() -> new Write<>(work).run(new Retries(dialect, settings)));
      work.committed(result);
      return result;
    } finally {
      writeQueue.writeCount.incrementAndGet();
      writeQueue.lock.unlock();
    }
  }

  /**
   * The runs of one piece of work. A plain failure tells the caller to delete the work's files, so
   * it takes proof that no run has committed anywhere.
   */
  private final class Write<T> {
    private record Doubt<T>(T result, String server) {}

    private final Work<T> work;
    private final List<Doubt<T>> doubts = new ArrayList<>();
    private @Nullable T attempted;

    /** Whether a run may have committed on a server that has since been replaced. */
    private boolean strayed;

    Write(Work<T> work) {
      this.work = work;
    }

    T run(Retries retries) {
      for (boolean first = true; ; first = false) {
        attempted = null;
        try {
          return inTransaction(dialect::beginWrite, this::runUnlessCommitted);
        } catch (CatalogSession.Failure failure) {
          if (attempted != null && !dialect.provesRollback(failure.reason)) {
            // Even a database that reports an error may have committed.
            doubts.add(new Doubt<>(attempted, dialect.lastServer()));
            if (dialect.mayCommitLater(failure.reason)) {
              throw unknown(dialect.failure(failure.reason));
            }
          }
          try {
            if (!(first && work.hasGuessed() && dialect.isTransient(failure.reason))) {
              retries.pauseOrThrow(failure.reason, everConnected);
            }
          } catch (LakeException givenUp) {
            return settle(givenUp);
          }
        } catch (LakeException refusal) {
          throw verdict(refusal);
        }
      }
    }

    private T runUnlessCommitted(CatalogSession session) {
      Optional<T> earlier = findCommitted(session);
      if (earlier.isPresent()) {
        return earlier.get();
      }
      T result = work.run(session);
      attempted = result;
      return result;
    }

    /** A run that is still going on holds the lock, so under the lock it has ended. */
    private Optional<T> findCommitted(CatalogSession session) {
      for (Iterator<Doubt<T>> open = doubts.iterator(); open.hasNext(); ) {
        Doubt<T> doubt = open.next();
        session.flush();
        strayed |= !dialect.lastServer().equals(doubt.server);
        if (work.wasCommitted(session, doubt.result)) {
          return Optional.of(doubt.result);
        } else if (!work.mayStillCommit(session, doubt.result)) {
          open.remove();
        }
      }
      return Optional.empty();
    }

    /** Finds out whether work that has failed for good was committed all the same. */
    private T settle(LakeException failure) {
      Optional<T> earlier;
      try {
        earlier =
            doubts.isEmpty()
                ? Optional.empty()
                : inTransaction(dialect::beginWrite, this::findCommitted);
      } catch (CatalogSession.Failure | LakeException stillFailing) {
        throw unknown(failure);
      }
      return earlier.orElseThrow(() -> verdict(failure));
    }

    private LakeException verdict(LakeException failure) {
      return doubts.isEmpty() && !strayed ? failure : unknown(failure);
    }
  }

  private static LakeException unknown(LakeException cause) {
    return cause.code() == ErrorCode.COMMIT_UNKNOWN
        ? cause
        : new LakeException(
            ErrorCode.COMMIT_UNKNOWN,
            "The catalog was lost during a commit, which may or may not have happened. Look at the"
                + " lake's snapshots before repeating it. "
                + cause.getMessage(),
            cause);
  }

  @Override
  public void close() {
    if (!closed) {
      closed = true;
      closeIdle();
      dialect.close();
    }
  }

  private void enterReaders() {
    try {
      while (!readers.tryAcquire()
          && !readers.tryAcquire(
              dialect.timeouts().lockRequest().toMillis(), TimeUnit.MILLISECONDS)) {
        Cancellation.check();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw Cancellation.failure();
    }
  }

  private void enterQueue() {
    try {
      long end = System.nanoTime() + dialect.timeouts().queue().toNanos();
      // Each new try goes to the end of the queue, so the tries are long.
      while (!writeQueue.lock.tryLock(
          dialect.timeouts().lockRequest().toMillis(), TimeUnit.MILLISECONDS)) {
        Cancellation.check();
        if (System.nanoTime() - end > 0) {
          throw new LakeException(
              ErrorCode.LOCKED,
              "Gave up waiting for another writer of %s in this process."
                  .formatted(dialect.description()));
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new LakeException(
          ErrorCode.CANCELLED, "Interrupted while waiting for the lake's write lock.", e);
    }
  }

  private <T> T inTransaction(Consumer<CatalogSession> begin, Function<CatalogSession, T> work) {
    CatalogSession session = borrow();
    boolean reusable = false;
    try {
      begin.accept(session);
      T result = work.apply(session);
      session.execute("COMMIT");
      session.flush();
      reusable = true;
      return result;
    } catch (LakeException refusal) {
      reusable = session.rollback();
      throw refusal;
    } catch (CatalogSession.Failure failure) {
      if (dialect.isDisconnect(failure.reason) || dialect.isWrongServer(failure.reason)) {
        closeIdle();
      } else if (dialect.provesRollback(failure.reason)) {
        reusable = session.rollback();
      } else {
        reusable = dialect.needsSpaceToConnect() && session.reset();
      }
      throw failure;
    } finally {
      // Closing a connection also rolls its transaction back.
      if (reusable && !closed) {
        idle.push(session);
      } else {
        session.close();
      }
    }
  }

  private CatalogSession borrow() {
    if (closed) {
      throw new LakeException(ErrorCode.CATALOG, "The lake has been closed.");
    }
    dialect.requireInPlace();
    for (CatalogSession session = idle.poll(); session != null; session = idle.poll()) {
      try {
        if (session.isCurrent()) {
          return session;
        }
      } catch (LakeException unsafe) {
        // Only this connection can tell that a new one would be wrong.
        idle.push(session);
        throw unsafe;
      }
      session.close();
    }
    try {
      CatalogSession session = new CatalogSession(dialect, clock, dialect.connect(), wrapper);
      everConnected = true;
      return session;
    } catch (SQLException e) {
      throw new CatalogSession.Failure(e);
    }
  }

  private void closeIdle() {
    for (CatalogSession session = idle.poll(); session != null; session = idle.poll()) {
      session.close();
    }
  }
}
