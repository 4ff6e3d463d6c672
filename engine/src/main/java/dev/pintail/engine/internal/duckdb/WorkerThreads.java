package dev.pintail.engine.internal.duckdb;

import dev.pintail.engine.query.DuckConnection;
import dev.pintail.engine.query.Scope;
import dev.pintail.model.LakeException;
import java.sql.SQLException;
import java.util.Collections;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBFunctions;
import org.slf4j.LoggerFactory;

/**
 * Keeps a database's threads attached to the JVM. DuckDB's driver attaches and detaches a thread
 * for each batch of rows that a Java function sees, which is a third of a scan with deletes. It
 * leaves alone a thread that is attached already.
 */
public final class WorkerThreads {
  /** Loading JNA takes about as long as this many rows would lose without it. */
  static final long WORTHWHILE_ROWS = 10_000_000;

  private static final String MEET = Scope.PREFIX + "meet";

  /** A thread that is busy for longer stays as it is. */
  private static final long PATIENCE_MILLIS = 200;

  private static final int MAX_THREADS = 256;

  private final AtomicLong rowsSoFar = new AtomicLong();

  /** Notes that a Java function is about to see this many rows. */
  public void expect(DuckDb database, long rows) {
    long before = rowsSoFar.getAndAdd(rows);
    if (before < WORTHWHILE_ROWS && before + rows >= WORTHWHILE_ROWS) {
      attachAll(database);
    }
  }

  /** Each thread gets one call of the function, as none returns until all have come. */
  private static void attachAll(DuckDb database) {
    try (DuckConnection connection = database.connect();
        var function = DuckDBFunctions.scalarFunction()) {
      if (!AttachingInitializer.addTo(function)) {
        return;
      }
      int threads =
          (int) Math.min(MAX_THREADS, connection.number("SELECT current_setting('threads')"));
      CountDownLatch absent = new CountDownLatch(threads);
      function
          .withName(MEET)
          .withParameter(DuckDBColumnType.BIGINT)
          .withReturnType(DuckDBColumnType.BIGINT)
          .withVolatile()
          .withVectorizedFunction((input, output) -> meet(absent))
          .register(connection.jdbc());
      String call = "SELECT %s(i) AS v FROM range(1) r(i)".formatted(MEET);
      connection.number(
          "SELECT count(v) FROM (%s)"
              .formatted(String.join(" UNION ALL ", Collections.nCopies(threads, call))));
    } catch (SQLException | LakeException onlySpeedIsLost) {
      LoggerFactory.getLogger(WorkerThreads.class)
          .debug("The threads stay detached", onlySpeedIsLost);
    }
  }

  private static void meet(CountDownLatch absent) throws InterruptedException {
    absent.countDown();
    if (!absent.await(PATIENCE_MILLIS, TimeUnit.MILLISECONDS)) {
      while (absent.getCount() > 0) {
        absent.countDown();
      }
    }
  }
}
