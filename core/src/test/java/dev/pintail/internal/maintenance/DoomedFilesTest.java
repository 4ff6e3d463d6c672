package dev.pintail.internal.maintenance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pintail.Lake;
import dev.pintail.internal.catalog.state.DeletionSignal;
import dev.pintail.internal.catalog.state.DeletionStore;
import dev.pintail.model.LakeConfig;
import dev.pintail.model.Settings;
import dev.pintail.testkit.TestCatalog;
import dev.pintail.testkit.TestPostgres;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What becomes of a batch that a killed cleanup has left, on each kind of catalog. */
class DoomedFilesTest {
  private static final String FILE = "mem://lake/main/t/mine.parquet";

  @TempDir Path directory;
  private Instant now = Instant.parse("2030-01-01T00:00:00Z");

  @ParameterizedTest
  @EnumSource(TestCatalog.class)
  void aUsersNameInAnObjectStoreIsFreedOnlyOnceItsCleanupMayNoLongerDelete(TestCatalog kind) {
    try (Lake lake = open(kind.newLocation(directory))) {
      Upkeep upkeep = (Upkeep) lake.maintenance();
      lake.storage().write(FILE, new byte[1]);
      DoomedFiles stalled = doom(upkeep);
      String signal = signal(upkeep);

      new Cleanup(upkeep, Deletion.ALL).run(false);
      assertThat(since(upkeep, signal).doomed()).hasSize(1);

      now = now.plus(Duration.ofHours(2));
      new Cleanup(upkeep, Deletion.ALL).run(false);
      assertThat(since(upkeep, signal).doomed()).isEmpty();
      assertThat(since(upkeep, signal).ended()).hasSize(1);
      assertThat(DeletionSignal.isRecordedBetween(signal, signal(upkeep))).isTrue();
      assertThat(stalled.delete(List.of(FILE), List.of())).isFalse();
      assertThat(lake.storage().find(FILE)).isPresent();

      // The next batch to end drops the old one, and commits must then look for themselves.
      doom(upkeep).close();
      assertThat(DeletionSignal.isRecordedBetween(signal, signal(upkeep))).isFalse();
    }
  }

  @Test
  void aRoleWithRightsOnTheFormatsTablesAloneSeesWhatIsDoomedButNoPath() {
    String database = TestPostgres.shared().newDatabase();
    String location = TestPostgres.shared().location(database);
    String role = "writer_" + database;
    try (Lake lake = open(location)) {
      Upkeep upkeep = (Upkeep) lake.maintenance();
      doom(upkeep);
      upkeep
          .catalog()
          .change(
              Settings.DEFAULT,
              session -> {
                session.execute("CREATE ROLE %s LOGIN".formatted(role));
                lake.metadataTables()
                    .names()
                    .forEach(
                        name -> session.execute("GRANT ALL ON %s TO %s".formatted(name, role)));
              });
    }
    try (Lake lake = open(location.replace("user=postgres", "user=" + role))) {
      Upkeep upkeep = (Upkeep) lake.maintenance();
      assertThat(since(upkeep, signal(upkeep)).doomed()).hasSize(1);
      assertThatThrownBy(
              () ->
                  upkeep.catalog().read(session -> DeletionStore.pending(session, lake.dataPath())))
          .hasMessageContaining("denied access");
    }
  }

  private Lake open(String location) {
    return Lake.open(LakeConfig.of(location).withDataPath("mem://lake/").withClock(() -> now));
  }

  private static DoomedFiles doom(Upkeep lake) {
    DoomedFiles doomed = new DoomedFiles(lake, List.of(FILE));
    doomed.begin(new FilesInUse(lake, false));
    return doomed;
  }

  private static String signal(Upkeep lake) {
    return lake.catalog().tip().current().options().get(DeletionSignal.KEY);
  }

  private static DeletionStore.Digests since(Upkeep lake, String signal) {
    return lake.catalog().read(session -> DeletionStore.since(session, signal));
  }
}
