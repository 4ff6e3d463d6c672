package dev.pintail.model;

import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * Choices that one user of a lake makes for itself. They are not stored.
 *
 * @param maxRetries how often a commit is tried again after it has collided with another program's
 * @param inliningLimit applies where the lake stores no limit
 * @param targetFileSize overrides the lake's option
 * @param zone the zone in which old timestamps are read after their column has gained a time zone
 */
public record Settings(
    int maxRetries,
    Duration retryWait,
    double retryBackoff,
    long inliningLimit,
    @Nullable Long targetFileSize,
    ZoneId zone) {
  public static final Settings DEFAULT =
      new Settings(10, Duration.ofMillis(100), 1.5, 10, null, ZoneOffset.UTC);

  public Settings withRetries(int count, Duration wait, double backoff) {
    return new Settings(count, wait, backoff, inliningLimit, targetFileSize, zone);
  }

  public Settings withInliningLimit(long limit) {
    return new Settings(maxRetries, retryWait, retryBackoff, limit, targetFileSize, zone);
  }

  public Settings withTargetFileSize(@Nullable Long bytes) {
    return new Settings(maxRetries, retryWait, retryBackoff, inliningLimit, bytes, zone);
  }

  public Settings withZone(ZoneId newZone) {
    return new Settings(
        maxRetries, retryWait, retryBackoff, inliningLimit, targetFileSize, newZone);
  }

  /**
   * How long to wait after the given attempt, counted from 0. It varies, so that rivals drift
   * apart.
   */
  public Duration pauseAfter(int attempt) {
    double millis = Math.min(retryWait.toMillis() * Math.pow(retryBackoff, attempt), 10_000);
    return Duration.ofMillis((long) (millis * ThreadLocalRandom.current().nextDouble(0.5, 1)));
  }
}
