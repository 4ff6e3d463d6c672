package dev.pintail.catalog;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.model.Settings;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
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
  }

  CatalogDatabase(Dialect dialect, UnaryOperator<Connection> wrapper) {
    this.wrapper = wrapper;
    this.dialect = dialect;
    Object key = dialect.file().<Object>map(file -> CatalogFile.identity(file.path())).orElse(this);
    this.writeQueue = WRITE_QUEUES.get(key, unused -> new WriteQueue());
  }

  Dialect dialect() {
    return dialect;
  }

  /** Grows as each write of this process starts and ends, so it is odd during one. */
  long writeCount() {
    return writeQueue.writeCount.get();
  }

  /** Reads one consistent state of the catalog. */
  public <T> T read(Function<CatalogSession, T> work) {
    readers.acquireUninterruptibly();
    try {
      Retries retries = new Retries(Settings.DEFAULT);
      while (true) {
        try {
          return inTransaction(List.of(dialect.beginRead()), work);
        } catch (CatalogSession.Failure failure) {
          retries.pauseOrThrow(failure.reason);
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
      Retries retries = new Retries(settings);
      AtomicReference<@Nullable T> inDoubt = new AtomicReference<>();
      while (true) {
        AtomicReference<@Nullable T> attempted = new AtomicReference<>();
        try {
          return inTransaction(
              dialect.beginWrite(),
              session -> {
                T earlier = inDoubt.get();
                if (earlier != null && work.wasCommitted(session, earlier)) {
                  return earlier;
                }
                inDoubt.set(null);
                T result = work.run(session);
                attempted.set(result);
                return result;
              });
        } catch (CatalogSession.Failure failure) {
          if (attempted.get() != null) {
            // Even a database that reports an error may have committed.
            inDoubt.set(attempted.get());
            if (dialect.mayCommitLater(failure.reason)) {
              throw unknown(failed(failure.reason));
            }
          }
          try {
            retries.pauseOrThrow(failure.reason);
          } catch (LakeException givenUp) {
            return settle(work, inDoubt.get(), givenUp);
          }
        } catch (LakeException refusal) {
          // A plain failure would tell the caller to delete files that the lake may now use.
          throw inDoubt.get() == null ? refusal : unknown(refusal);
        }
      }
    } finally {
      writeQueue.writeCount.incrementAndGet();
      writeQueue.lock.unlock();
    }
  }

  /** Finds out whether the last run of work that has failed for good was committed all the same. */
  private <T> T settle(Work<T> work, @Nullable T inDoubt, LakeException failure) {
    try {
      if (inDoubt != null
          && inTransaction(dialect.beginWrite(), session -> work.wasCommitted(session, inDoubt))) {
        return inDoubt;
      }
    } catch (CatalogSession.Failure | LakeException stillFailing) {
      throw unknown(failure);
    }
    throw failure;
  }

  private LakeException failed(SQLException e) {
    return new LakeException(
        ErrorCode.CATALOG,
        "The catalog %s failed: %s".formatted(dialect.description(), e.getMessage()),
        e);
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

  private void enterQueue() {
    try {
      if (!writeQueue.lock.tryLock(dialect.timeouts().queue().toMillis(), TimeUnit.MILLISECONDS)) {
        throw new LakeException(
            ErrorCode.CATALOG,
            "Gave up waiting for another writer of %s in this process."
                .formatted(dialect.description()));
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new LakeException(
          ErrorCode.CANCELLED, "Interrupted while waiting for the lake's write lock.", e);
    }
  }

  private <T> T inTransaction(List<String> begin, Function<CatalogSession, T> work) {
    CatalogSession session = borrow();
    boolean reusable = false;
    try {
      begin.forEach(session::execute);
      T result = work.apply(session);
      session.execute("COMMIT");
      session.flush();
      reusable = true;
      return result;
    } catch (LakeException refusal) {
      reusable = session.rollback();
      throw refusal;
    } catch (CatalogSession.Failure failure) {
      reusable = dialect.needsSpaceToConnect() && session.reset();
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
    try {
      CatalogSession session = idle.poll();
      session =
          session != null ? session : new CatalogSession(dialect, wrapper.apply(dialect.connect()));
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

  /** Decides whether a failed transaction gets another try. */
  private final class Retries {
    private final Settings settings;
    private final long start = System.nanoTime();
    private int collisions;
    private int disconnects;
    private long firstDisconnect;

    Retries(Settings settings) {
      this.settings = settings;
    }

    void pauseOrThrow(SQLException e) {
      if (everConnected && dialect.isDisconnect(e)) {
        closeIdle();
        firstDisconnect = disconnects == 0 ? System.nanoTime() : firstDisconnect;
        if (System.nanoTime() - firstDisconnect < dialect.timeouts().reconnect().toNanos()) {
          LockSupport.parkNanos(Duration.ofMillis(Math.min(500, 50L * disconnects++)).toNanos());
          return;
        }
      } else if (dialect.isTransient(e)
          && collisions < settings.maxRetries()
          && System.nanoTime() - start < dialect.timeouts().lock().toNanos()) {
        // The rival has finished by now, so the first tries need no pause.
        LockSupport.parkNanos(collisions < 3 ? 0 : settings.pauseAfter(collisions - 3).toNanos());
        collisions++;
        return;
      }
      if (dialect.isLockTimeout(e)) {
        throw new LakeException(
            ErrorCode.CATALOG,
            "Gave up waiting for the write lock of %s, which another program has held for too long. Nothing was committed."
                .formatted(dialect.description()),
            e);
      }
      throw failed(e);
    }
  }
}
