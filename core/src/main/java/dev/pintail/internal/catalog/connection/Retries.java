package dev.pintail.internal.catalog.connection;

import dev.pintail.internal.catalog.connection.Dialect.Remedy;
import dev.pintail.model.Cancellation;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.Settings;
import java.sql.SQLException;
import java.time.Duration;

/** Decides whether a failed catalog transaction gets another try. */
final class Retries {
  private final CatalogDatabase database;
  private final Settings settings;
  private final long start = System.nanoTime();
  private int collisions;
  private int disconnects;
  private long firstDisconnect;
  private boolean triedAnotherServer;

  Retries(CatalogDatabase database, Settings settings) {
    this.database = database;
    this.settings = settings;
  }

  void pauseOrThrow(SQLException e) {
    Dialect dialect = database.dialect();
    Remedy remedy = dialect.remedy(e);
    boolean inTime = System.nanoTime() - start < dialect.timeouts().lock().toNanos();
    if (remedy == Remedy.RECONNECT && database.hasEverConnected()) {
      firstDisconnect = disconnects == 0 ? System.nanoTime() : firstDisconnect;
      if (System.nanoTime() - firstDisconnect < dialect.timeouts().reconnect().toNanos()) {
        Cancellation.pause(Duration.ofMillis(Math.min(500, 50L * disconnects++)));
        return;
      }
    } else if (remedy == Remedy.OTHER_SERVER && !triedAnotherServer) {
      triedAnotherServer = true;
      return;
    } else if (remedy == Remedy.WAIT && inTime) {
      Cancellation.check();
      return;
    } else if (remedy == Remedy.RETRY && collisions < settings.maxRetries() && inTime) {
      Cancellation.pause(settings.pauseAfter(collisions++));
      return;
    }
    if (dialect.fault(e) == Fault.LOCKED) {
      Cancellation.check();
      throw ErrorCode.LOCKED.error(
          e,
          "Gave up waiting for the write lock of %s, which another program has held for too long."
              + " Nothing was committed.",
          dialect.description());
    }
    throw dialect.failure(e);
  }
}
