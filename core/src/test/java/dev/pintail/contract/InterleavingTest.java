package dev.pintail.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pintail.testkit.TestCatalog;
import dev.pintail.testkit.interleaving.Interleavings;
import dev.pintail.testkit.interleaving.Tally;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Interleaved transactions on the core, against a model. Beside what {@link Interleavings} takes,
 * {@code -Dinterleavings.catalog} chooses the catalog.
 */
class InterleavingTest {
  /** Fewer histories, such as the one of a failure, need not reach every path. */
  private static final int ENOUGH = 30;

  @Test
  void commitsKeepThePromiseAndConflictOnlyByTheRules(@TempDir Path temporary) {
    TestCatalog catalog =
        TestCatalog.valueOf(System.getProperty("interleavings.catalog", "SQLITE"));
    Tally tally =
        Interleavings.play(temporary, folder -> new FakeSubject(catalog, folder), 0, ENOUGH);
    for (Tally.Event event : Tally.Event.values()) {
      // Padding is rare, and depends on how long files take to write.
      int histories = event == Tally.Event.PADDED ? 1_000 : ENOUGH;
      if (tally.count(Tally.Event.HISTORY) >= histories) {
        assertThat(tally.count(event)).as("%s", event).isPositive();
      }
    }
  }
}
