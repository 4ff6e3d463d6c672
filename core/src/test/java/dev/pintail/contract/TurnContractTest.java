package dev.pintail.contract;

import static dev.pintail.contract.TestLake.fails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pintail.internal.catalog.Catalog;
import dev.pintail.internal.catalog.state.TurnStore;
import dev.pintail.internal.maintenance.Upkeep;
import dev.pintail.model.Cancellation;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.Settings;
import dev.pintail.model.TableId;
import dev.pintail.model.file.InlinedRow;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A writer that keeps losing goes first, and a dead one holds nobody up for long. */
class TurnContractTest extends OnNewLake {
  @Test
  void afterTwoLossesRivalsWaitButAppendsDoNot() {
    test.insert(1, 2);
    AtomicInteger tries = new AtomicInteger();
    List<CompletableFuture<Long>> waiting = new ArrayList<>();
    Settings.DEFAULT.retrying(
        () ->
            test.commit(
                transaction -> {
                  test.update(transaction, 1);
                  if (tries.incrementAndGet() <= 2) {
                    elsewhere(() -> test.commit(rival -> test.update(rival, 1))).join();
                  } else {
                    waiting.add(elsewhere(() -> test.commit(rival -> test.update(rival, 2))));
                    awaitPlaces(2);
                    elsewhere(() -> test.insert(3)).join();
                    assertThat(waiting.get(0)).isNotDone();
                  }
                }));
    waiting.get(0).join();
    assertThat(tries).hasValue(3);
    assertThat(test.rows(test.lake.latest()))
        .extracting(InlinedRow::values)
        .containsExactlyInAnyOrder(List.of(1, 3), List.of(2, 1), List.of(3, 0));
    assertThat(places()).isZero();
  }

  @Test
  void aTurnEndsWithWorkThatFails() {
    test.insert(1);
    Set<TableId> tables = Set.of(test.lake.latest().table(test.name).id());
    Supplier<Long> failing =
        () -> {
          assertThat(places()).isOne();
          throw ErrorCode.INVALID_VALUE.error("No good.");
        };
    fails(() -> inside().turns().take(tables, failing), ErrorCode.INVALID_VALUE, "No good");
    assertThat(places()).isZero();
  }

  @Test
  @Tag("slow")
  void aHolderThatHasDiedIsPassed() {
    test.insert(1, 2);
    Set<TableId> tables = Set.of(test.lake.latest().table(test.name).id());
    inside().change(Settings.DEFAULT, session -> TurnStore.join(session, "dead", tables));
    test.delete(1);
    assertThat(test.keys()).containsExactly(2);
    assertThat(places()).isZero();
  }

  private static CompletableFuture<Long> elsewhere(Supplier<Long> work) {
    return CompletableFuture.supplyAsync(work, task -> new Thread(task).start())
        .orTimeout(1, TimeUnit.MINUTES);
  }

  private void awaitPlaces(long count) {
    for (int polls = 0; places() < count && polls < 10_000; polls++) {
      Cancellation.pause(Duration.ofMillis(2));
    }
    assertThat(places()).isEqualTo(count);
  }

  private long places() {
    return inside()
        .read(session -> session.one("SELECT count(*) FROM pintail_turn", row -> row.number(1)));
  }

  private Catalog inside() {
    return ((Upkeep) test.lake.maintenance()).catalog();
  }
}
