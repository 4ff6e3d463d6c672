package dev.pintail.internal.catalog.connection;

import dev.pintail.model.ErrorCode;
import java.time.Duration;
import java.util.Map;

/**
 * How long we wait for the catalog. All limits follow from one, so that they stay in order.
 *
 * @param lock how long a writer waits for the lake's write lock
 */
public record Timeouts(Duration lock) {
  /** Removes the catalog parameter {@code lock_timeout}, and reads it. */
  public static Timeouts takeFrom(Map<String, String> parameters) {
    String millis = parameters.remove("lock_timeout");
    if (millis != null && !millis.matches("[1-9]\\d{1,7}")) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "The lock timeout must be from 10 to 99999999 milliseconds, not '%s'.", millis);
    }
    return new Timeouts(Duration.ofMillis(millis == null ? 60_000 : Long.parseLong(millis)));
  }

  /**
   * How long one request waits for a lock. A longer wait is made of several, so that it can be
   * cancelled without a cancel request, which a pooler could deliver to another client.
   */
  public Duration lockRequest() {
    return Duration.ofMillis(Math.min(250, lock.toMillis()));
  }

  /** For this process's writers, of which the first may itself be waiting for the lock. */
  Duration queue() {
    return lock.multipliedBy(2);
  }

  /** How long a server lets a silent client keep the lock. Those who wait outlast it. */
  public Duration stall() {
    return lock.dividedBy(2);
  }

  /** How long a writer lets another have its turn at a table, before it commits all the same. */
  public Duration turn() {
    return lock.multipliedBy(10);
  }

  /** How long a server may be unreachable. */
  Duration reconnect() {
    return lock.dividedBy(4);
  }

  /** How long a server may take to answer before its connection counts as lost. */
  public Duration reply() {
    return lock.multipliedBy(5);
  }
}
