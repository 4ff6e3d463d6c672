package dev.pintail.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class RetryingTest {
  private static final Settings THRICE = Settings.DEFAULT.withRetries(3, Duration.ZERO, 1);

  private final AtomicInteger runs = new AtomicInteger();

  @Test
  void workRunsAgainUntilItMeetsNoConflict() {
    assertThat(THRICE.retrying(() -> failTimes(3, ErrorCode.CONFLICT))).isEqualTo(4);
  }

  @Test
  void theLastConflictIsReported() {
    assertThatThrownBy(() -> THRICE.retrying(() -> failTimes(9, ErrorCode.CONFLICT)))
        .hasMessage("run 4");
  }

  @Test
  void workThatMayHaveCommittedIsNotRepeated() {
    assertThatThrownBy(() -> THRICE.retrying(() -> failTimes(1, ErrorCode.COMMIT_UNKNOWN)))
        .hasMessage("run 1");
  }

  @Test
  void nestedWorkDoesNotMultiplyTheTries() {
    assertThatThrownBy(
            () -> THRICE.retrying(() -> THRICE.retrying(() -> failTimes(99, ErrorCode.CONFLICT))))
        .hasMessage("run 4");
  }

  @Test
  void theCallerCanChooseTheFailures() {
    assertThat(THRICE.retrying(e -> true, () -> failTimes(1, ErrorCode.STORAGE))).isEqualTo(2);
  }

  @Test
  void aCancelledStatementIsNotRepeated() {
    Cancellation cancellation = new Cancellation();
    cancellation.request();
    assertThatThrownBy(
            () -> cancellation.run(() -> THRICE.retrying(() -> failTimes(1, ErrorCode.CONFLICT))))
        .hasMessageContaining("cancelled");
    assertThat(runs).hasValue(1);
  }

  @Test
  void pausesBeginAfterTwoRetriesAndGrowToALimit() {
    Settings settings = Settings.DEFAULT.withRetries(100, Duration.ofMillis(100), 2);
    assertThat(settings.pauseAfter(1)).isZero();
    assertThat(settings.pauseAfter(2).toMillis()).isBetween(50L, 100L);
    assertThat(settings.pauseAfter(4).toMillis()).isBetween(200L, 400L);
    assertThat(settings.pauseAfter(99).toMillis()).isBetween(5_000L, 10_000L);
  }

  private int failTimes(int failures, ErrorCode code) {
    if (runs.incrementAndGet() <= failures) {
      throw new LakeException(code, "run " + runs);
    }
    return runs.get();
  }
}
