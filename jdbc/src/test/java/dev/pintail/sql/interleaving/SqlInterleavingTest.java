package dev.pintail.sql.interleaving;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pintail.testkit.TestCatalog;
import dev.pintail.testkit.interleaving.Interleavings;
import dev.pintail.testkit.interleaving.Tally;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Interleaved transactions in SQL, against a model. {@link Interleavings} has the properties. */
@Tag("slow")
class SqlInterleavingTest {
  @ParameterizedTest
  @CsvSource({"SQLITE, 0", "POSTGRES, 100"})
  void commitsKeepThePromiseAndConflictOnlyByTheRules(
      TestCatalog catalog, long first, @TempDir Path temporary) {
    Tally tally =
        Interleavings.play(temporary, folder -> new SqlSubject(catalog, folder), first, 8);
    if (tally.count(Tally.Event.HISTORY) >= 8) {
      assertThat(tally.count(Tally.Event.REBASED)).isPositive();
      assertThat(tally.count(Tally.Event.CONFLICT)).isPositive();
    }
  }
}
