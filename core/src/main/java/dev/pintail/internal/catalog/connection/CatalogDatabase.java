package dev.pintail.internal.catalog.connection;

import dev.pintail.model.Cancellation;
import dev.pintail.model.CatalogKind;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.model.Settings;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.InstantSource;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Runs short transactions on the catalog, over a few connections that it keeps open. */
public final class CatalogDatabase implements AutoCloseable {
  private static final int MAX_READERS = 4;

  private final Dialect dialect;
  private final InstantSource clock;
  private final UnaryOperator<Connection> wrapper;

  private final Semaphore readers = new Semaphore(MAX_READERS);
  private final Deque<CatalogSession> idle = new ConcurrentLinkedDeque<>();
  private volatile boolean everConnected;
  private volatile boolean closed;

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
  }

  public InstantSource clock() {
    return clock;
  }

  public Dialect dialect() {
    return dialect;
  }

  /** Reads one consistent state of the catalog. */
  public <T> T read(Function<CatalogSession, T> work) {
    enterReaders();
    try {
      Retries retries = new Retries(this, Settings.DEFAULT);
      while (true) {
        try {
          return inTransaction(dialect::beginRead, work);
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
    try {
      dialect.writeQueue().enter(dialect);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new LakeException(
          ErrorCode.CANCELLED, "Interrupted while waiting for the lake's write lock.", e);
    }
    try {
      T result = Cancellation.committing(new Write<>(this, work, new Retries(this, settings))::run);
      work.committed(result);
      return result;
    } finally {
      dialect.writeQueue().leave();
    }
  }

  /** Until then, a catalog that cannot be reached is not waited for. */
  boolean hasEverConnected() {
    return everConnected;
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

  <T> T inTransaction(Consumer<CatalogSession> begin, Function<CatalogSession, T> work) {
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
      Dialect.Remedy remedy = dialect.remedy(failure.reason);
      if (remedy == Dialect.Remedy.RECONNECT || remedy == Dialect.Remedy.OTHER_SERVER) {
        closeIdle();
      } else if (dialect.fate(failure.reason) == Dialect.Fate.ROLLED_BACK) {
        reusable = session.rollback();
      } else {
        // SQLite's first connection builds the index of its log, which a full disk would not allow.
        reusable = dialect.kind() == CatalogKind.SQLITE && session.reset();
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
      throw ErrorCode.CATALOG.error("The lake has been closed.");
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
