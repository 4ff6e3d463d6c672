package dev.pintail.internal.catalog.connection;

import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The runs of one piece of work. A plain failure tells the caller to delete the work's files, so it
 * takes proof that no run has committed anywhere.
 */
final class Write<T> {
  private record Doubt<T>(T result, String server) {}

  private final CatalogDatabase database;
  private final Dialect dialect;
  private final CatalogDatabase.Work<T> work;
  private final Retries retries;
  private final List<Doubt<T>> doubts = new ArrayList<>();
  private @Nullable T attempted;

  /** Whether a run may have committed on a server that has since been replaced. */
  private boolean strayed;

  Write(CatalogDatabase database, CatalogDatabase.Work<T> work, Retries retries) {
    this.database = database;
    this.dialect = database.dialect();
    this.retries = retries;
    this.work = work;
  }

  T run() {
    for (boolean first = true; ; first = false) {
      attempted = null;
      try {
        return database.inTransaction(dialect::beginWrite, this::runUnlessCommitted);
      } catch (CatalogSession.Failure failure) {
        Dialect.Fate fate = dialect.fate(failure.reason);
        if (attempted != null && fate != Dialect.Fate.ROLLED_BACK) {
          // Even a database that reports an error may have committed.
          doubts.add(new Doubt<>(attempted, dialect.lastServer()));
          if (fate == Dialect.Fate.MAY_COMMIT_LATER) {
            throw unknown(dialect.failure(failure.reason));
          }
        }
        try {
          // Whatever became of a guess, a run under the lock settles it.
          if (!(first && work.hasGuessed())) {
            retries.pauseOrThrow(failure.reason);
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
              : database.inTransaction(dialect::beginWrite, this::findCommitted);
    } catch (CatalogSession.Failure | LakeException stillFailing) {
      throw unknown(failure);
    }
    return earlier.orElseThrow(() -> verdict(failure));
  }

  private LakeException verdict(LakeException failure) {
    return doubts.isEmpty() && !strayed ? failure : unknown(failure);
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
}
