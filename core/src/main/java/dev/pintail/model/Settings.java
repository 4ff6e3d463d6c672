package dev.pintail.model;

import dev.pintail.internal.value.Contest;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Choices that one user of a lake makes for itself. They are not stored.
 *
 * @param maxRetries how often work is tried again after it has collided with another writer's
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

  /** The rival that won has finished, so waiting helps only where many compete. */
  private static final int RETRIES_AT_ONCE = 2;

  private static final int LOSSES_BEFORE_TURN = 2;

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
   * Runs work that begins and commits a transaction of its own, and after a {@link
   * ErrorCode#CONFLICT} runs it again, up to {@link #maxRetries} times. What else the work does
   * must be safe to repeat. Once it has lost twice, or once to writers that take turns, other
   * writers of its tables wait for it. A failure on which a nested call has given up is final.
   */
  public <T> T retrying(Supplier<T> work) {
    return retrying(failure -> failure.code() == ErrorCode.CONFLICT, work);
  }

  /** The same, for the failures that pass the test. */
  public <T> T retrying(Predicate<LakeException> worthRepeating, Supplier<T> work) {
    Contest contest = null;
    for (int attempt = 0; ; attempt++) {
      try {
        return contest == null || (attempt < LOSSES_BEFORE_TURN && !contest.hasQueue())
            ? work.get()
            : contest.turn().take(work);
      } catch (LakeException failure) {
        if (!worthRepeating.test(failure) || find(GaveUp.class, failure) != null) {
          throw failure;
        } else if (attempt >= maxRetries) {
          failure.addSuppressed(new GaveUp(attempt));
          throw failure;
        }
        contest = find(Contest.class, failure);
        Cancellation.pause(pauseAfter(attempt));
      }
    }
  }

  private static <T> @Nullable T find(Class<T> note, @Nullable Throwable failure) {
    return failure == null
        ? null
        : Arrays.stream(failure.getSuppressed())
            .filter(note::isInstance)
            .map(note::cast)
            .findFirst()
            .orElseGet(() -> find(note, failure.getCause()));
  }

  /** Keeps work that encloses other retried work from multiplying its tries. */
  private static final class GaveUp extends Exception {
    GaveUp(int retries) {
      super("Gave up after %s retries.".formatted(retries), null, false, false);
    }
  }

  /**
   * How long to wait after the given attempt, counted from 0. It varies, so that rivals drift
   * apart.
   */
  public Duration pauseAfter(int attempt) {
    if (attempt < RETRIES_AT_ONCE) {
      return Duration.ZERO;
    }
    double growth = Math.pow(retryBackoff, attempt - RETRIES_AT_ONCE);
    double millis = Math.min(retryWait.toMillis() * growth, 10_000);
    return Duration.ofMillis((long) (millis * ThreadLocalRandom.current().nextDouble(0.5, 1)));
  }
}
