package dev.pintail.sql.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pintail.model.ErrorCode;
import dev.pintail.sql.faults.FaultInjector.Fault;
import dev.pintail.sql.faults.FaultInjector.Outcome;
import dev.pintail.testkit.TestCatalog;
import dev.pintail.testkit.TestS3;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Failures of single calls to the storage and the catalog. A run is one operation that meets a
 * fault, and the checks after it.
 *
 * <p>{@code -Dpintail.faults.runs} sets the least number of seeded runs, and {@code
 * -Dpintail.faults.first} the first seed. {@code -Dpintail.faults.sweep} tries every call of every
 * operation on every kind of lake.
 */
@Tag("slow")
class InjectedFaultsTest {
  private static final int KINDS_OF_LAKE = TestCatalog.values().length * 2;
  private static final int RUNS = Integer.getInteger("pintail.faults.runs", 18);
  private static final int RUNS_PER_LAKE = Math.min(42, Math.max(1, RUNS / KINDS_OF_LAKE));

  private final FaultInjector injector = new FaultInjector();
  @TempDir private Path directory;

  static LongStream seeds() {
    long first = Long.getLong("pintail.faults.first", 0);
    return LongStream.range(first, first + (RUNS + RUNS_PER_LAKE - 1) / RUNS_PER_LAKE);
  }

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("seeds")
  void randomFaultsLoseNothing(long seed) {
    Random random = new Random(seed * 0x9E3779B97F4A7C15L);
    List<Operation> operations = new ArrayList<>(List.of(Operation.values()));
    Collections.shuffle(operations, random);
    try (CheckedLake lake = newLake(Math.floorMod(seed, KINDS_OF_LAKE))) {
      for (int runs = 0; runs < RUNS_PER_LAKE; Collections.rotate(operations, 1)) {
        runs += walk(lake, operations.get(0), previous -> later(previous, random));
      }
      lake.audit();
    }
  }

  static Stream<Arguments> sweeps() {
    if (Boolean.getBoolean("pintail.faults.sweep")) {
      return Stream.iterate(0, kind -> kind < KINDS_OF_LAKE, kind -> kind + 1)
          .flatMap(kind -> Stream.of(Operation.values()).map(each -> Arguments.of(kind, each)));
    }
    return Stream.of(
        Arguments.of(0, Operation.INSERT_FILE),
        Arguments.of(0, Operation.EXPIRE),
        Arguments.of(1, Operation.INSERT_INLINED),
        Arguments.of(1, Operation.INSERT_ONCE_MORE),
        Arguments.of(1, Operation.DELETE_AGAIN),
        Arguments.of(2, Operation.INSERT_INLINED));
  }

  @ParameterizedTest(name = "{1} on lake {0}")
  @MethodSource("sweeps")
  void aFaultAtEachCallLosesNothing(int kind, Operation operation) {
    try (CheckedLake lake = newLake(kind)) {
      UnaryOperator<Fault> next =
          previous ->
              previous.afterwards()
                  ? new Fault(previous.first() + 1, 1, false, false)
                  : new Fault(previous.first(), 1, true, false);
      assertThat(walk(lake, operation, next)).isPositive();
      lake.audit();
    }
  }

  /**
   * Repeats an operation with ever later faults, until it ends before its fault.
   *
   * @return how many faults it met
   */
  private int walk(CheckedLake lake, Operation operation, UnaryOperator<Fault> next) {
    if (operation == Operation.EXPIRE || operation == Operation.CHECKPOINT) {
      lake.checkHistory();
    }
    Step step = lake.prepare(operation);
    Fault fault = new Fault(-1, 0, true, false);
    for (int met = 0; ; met++) {
      fault = next.apply(fault);
      Outcome outcome = injector.run(step, lake.session(), fault);
      boolean changed = check(lake, step, fault, outcome);
      if (outcome.calls() <= fault.first()) {
        assertThat(outcome.failure()).isEmpty();
        return met;
      }
      if (outcome.failure().isEmpty() || changed) {
        step = lake.prepare(operation);
      }
    }
  }

  private static Fault later(Fault previous, Random random) {
    int first = previous.first() + 1 + random.nextInt(6 + previous.first() / 3);
    int length = random.nextInt(3) == 0 ? 2 + random.nextInt(3) : 1;
    return new Fault(first, length, random.nextBoolean(), random.nextBoolean());
  }

  private static boolean check(CheckedLake lake, Step step, Fault fault, Outcome outcome) {
    outcome
        .failure()
        .ifPresent(
            failure -> {
              assertThat(failure).as("%s", fault).hasMessageContaining("injected fault");
              assertThat(failure.code())
                  .as("%s: %s", fault, failure.getMessage())
                  .isIn(
                      ErrorCode.STORAGE,
                      ErrorCode.CATALOG,
                      // One failed call leaves the catalog there to be asked.
                      fault.length() > 1 ? ErrorCode.COMMIT_UNKNOWN : ErrorCode.CATALOG);
            });
    return lake.check(step, outcome.failure());
  }

  private CheckedLake newLake(int kind) {
    TestCatalog[] catalogs = TestCatalog.values();
    Site site = Site.local(catalogs[kind % catalogs.length], directory);
    return new CheckedLake(
        kind < catalogs.length ? site : site.onS3(TestS3.shared().port()), injector);
  }
}
