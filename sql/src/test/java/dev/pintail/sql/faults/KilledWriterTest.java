package dev.pintail.sql.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.storage.Storage;
import dev.pintail.testkit.TestCatalog;
import dev.pintail.testkit.TestPostgres;
import dev.pintail.testkit.TestS3;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * SIGKILL for a process that is committing or doing maintenance. {@code -Dpintail.kills} sets the
 * number of kills, and {@code -Dpintail.kills.first} the first seed.
 */
@Tag("slow")
class KilledWriterTest {
  private static final int KILLS = Integer.getInteger("pintail.kills", 3);
  private static final int KILLS_PER_LAKE = KILLS < 100 ? 1 : 10;

  @TempDir private Path directory;

  static LongStream seeds() {
    long first = Long.getLong("pintail.kills.first", 0);
    return LongStream.range(first, first + (KILLS + KILLS_PER_LAKE - 1) / KILLS_PER_LAKE);
  }

  @Test
  void defaultOrphanRemovalTakesWhatAKilledWriterHadStaged() throws IOException {
    Site site = Site.local(TestCatalog.SQLITE, directory);
    try (LocalWriter survivor = LocalWriter.on(site);
        WriterProcess writer = new WriterProcess(directory)) {
      survivor.run(Appends.CREATE);
      writer.run(site.attachSql());
      writer.killAt(0, true);
      assertThatThrownBy(() -> writer.run(Appends.sql(0, 3))).hasMessageContaining("killed");
      Storage storage = survivor.lake().storage();
      Path staged = Path.of(storage.list(site.dataPath()).get(0).path());

      survivor.run("CHECKPOINT lake");
      assertThat(staged).as("a file that may still be being written").exists();
      Files.setLastModifiedTime(staged, FileTime.fromMillis(0));
      survivor.run("CHECKPOINT lake");
      assertThat(storage.list(site.dataPath())).isEmpty();
    }
  }

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("seeds")
  void aKilledWriterLosesNothing(long seed) throws Exception {
    Random random = new Random(seed * 0x9E3779B97F4A7C15L);
    List<TestCatalog> catalogs = List.of(TestCatalog.values());
    List<Operation> operations = List.of(Operation.values());
    TestCatalog catalog = catalogs.get(Math.floorMod(seed, catalogs.size()));
    Site site = Site.local(catalog, directory);
    site = seed % 7 == 4 ? site.onS3(TestS3.shared().port()) : site;
    try (CheckedLake lake = new CheckedLake(site)) {
      for (int kill = 0; kill < KILLS_PER_LAKE; kill++) {
        try (WriterProcess writer = new WriterProcess(directory)) {
          writer.killAt(
              random.nextInt(catalog == TestCatalog.POSTGRES ? 6 : 20), random.nextBoolean());
          while (writer.isAlive()) {
            Operation operation = operations.get(random.nextInt(operations.size()));
            takeTurn(lake, operation, writer, site, catalog);
          }
        }
      }
      lake.audit();
    }
  }

  private static void takeTurn(
      CheckedLake lake, Operation operation, WriterProcess writer, Site site, TestCatalog catalog)
      throws SQLException, InterruptedException {
    Step step = lake.prepare(operation);
    // Only one process at a time can have a DuckDB file open.
    boolean exclusive = catalog == TestCatalog.DUCKDB;
    if (exclusive) {
      lake.detach();
    }
    writer.run(
        (catalog == TestCatalog.POSTGRES ? site.with("META_APPLICATION_NAME 'victim'") : site)
            .attachSql());
    Optional<LakeException> failure = CheckedLake.attempt(step, writer);
    if (failure.isEmpty()) {
      writer.run("USE memory", "DETACH lake");
    } else {
      assertThat(failure.get().code())
          .as(failure.get().getMessage())
          .isEqualTo(ErrorCode.COMMIT_UNKNOWN);
      if (catalog == TestCatalog.POSTGRES) {
        awaitLastRequest();
      }
    }
    if (exclusive) {
      lake.attach();
    }
    lake.check(step, failure);
  }

  /** The server may still be working on a dead client's last request. */
  private static void awaitLastRequest() throws SQLException, InterruptedException {
    try (Connection connection = TestPostgres.shared().connect("postgres");
        Statement statement = connection.createStatement()) {
      while (true) {
        try (ResultSet others =
            statement.executeQuery(
                "SELECT FROM pg_stat_activity WHERE application_name = 'victim'")) {
          if (!others.next()) {
            return;
          }
        }
        Thread.sleep(5);
      }
    }
  }
}
