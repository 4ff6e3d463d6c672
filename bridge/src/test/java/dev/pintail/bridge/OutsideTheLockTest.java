package dev.pintail.bridge;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pintail.bridge.internal.view.Format;
import dev.pintail.maintenance.Claim;
import dev.pintail.maintenance.Claims;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.Options;
import dev.pintail.model.file.LakePaths;
import dev.pintail.transaction.Transaction;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Storage is used only outside the write lock, where others can get in between at any point. */
class OutsideTheLockTest {
  private static final String FILL = "CREATE TABLE t AS FROM range(100) r(i)";
  private static final String INSERT = "INSERT INTO t FROM range(100)";
  private static final String ROUTINE = "CALL ducklake_cleanup_old_files('lake')";
  private static final String COUNT = "SELECT count(i) FROM t";

  @RegisterExtension final TestLake lake = new TestLake();
  private WatchedLake watched;

  @BeforeEach
  void open() {
    lake.run(FILL);
    watched = new WatchedLake(lake.directory);
  }

  @AfterEach
  void close() {
    watched.close();
    assertThat(watched.callsUnderLock).isEmpty();
  }

  @Test
  void noWorkUsesStorageUnderTheLock() throws IOException {
    watched.run("DELETE FROM t WHERE i < 20", "DELETE FROM t WHERE i < 40", INSERT);
    watched.run("BEGIN", "DELETE FROM t WHERE i BETWEEN 50 AND 69");
    lake.run("DELETE FROM t WHERE i >= 80", "CALL lake.rewrite_data_files(delete_threshold => 0)");
    watched.run("COMMIT", "BEGIN", INSERT);
    deleteJunk();
    watched.run("COMMIT");
    for (Format format : Format.values()) {
      String publish = "CALL lake.publish('t', '%s')".formatted(format);
      watched.run(publish, INSERT, publish);
    }
    watched.run(
        "CALL ducklake_import('lake', '%smain/t', table_name => 'u', copy => false)"
            .formatted(lake.lake.dataPath()),
        "CALL lake.unpublish('t', 'iceberg')",
        "CALL ducklake_claim_data_path('lake')");
    lake.run("CREATE TABLE v AS FROM range(20)", "CREATE TABLE w(i INT)", "DROP TABLE v");
    String orphan = lake.parquet("data/main/w/mine.parquet", "SELECT 1", "");
    Path claims = Files.createDirectories(lake.directory.resolve("data/_pintail.claims"));
    Files.writeString(
        claims.resolve("old.1.json"),
        "{holder: old, notes: {}, files: [], foreignDirectories: []}");
    watched.run(TestLake.EXPIRE, TestLake.CLEAN_UP, TestLake.ORPHANS, "CHECKPOINT lake");

    assertThat(lake.files()).doesNotContain(orphan).noneMatch(path -> path.contains("/main/v/"));
    assertThat(lake.value(COUNT)).isEqualTo("380");
    assertThat(watched.callsUnderLock).isEmpty();
    assertThat(List.of(watched.locks.get(), watched.calls.get())).allMatch(count -> count > 30);
  }

  @Test
  void onlyATransactionWhoseFileIsDoomedIsRefused() {
    lake.run("BEGIN", INSERT);
    watched.stallAt(
        "delete",
        ".parquet",
        () -> {
          lake.refuses("COMMIT", ErrorCode.CONFLICT, "a cleanup is removing the file");
          lake.run(INSERT);
        });
    watched.runStalling(TestLake.ORPHANS);
    assertThat(lake.value(COUNT)).isEqualTo("200");
  }

  @Tag("slow")
  @Test
  void aFileThatIsCommittedJustBeforeItIsDoomedStays() {
    lake.run("BEGIN", INSERT);
    watched.stallAt("createDirectory", "_pintail.owner", () -> lake.run("COMMIT"));
    watched.runStalling(TestLake.ORPHANS);
    assertThat(lake.value("SELECT sum(i) FROM t")).isEqualTo("9900");
  }

  @Tag("slow")
  @Test
  void aFileThatGoesAfterTheCommitHasLookedIsNotRegistered() {
    watched.run("BEGIN", INSERT);
    deleteJunk();
    watched.stallAt("identity", ".parquet", () -> lake.run(TestLake.ORPHANS));
    assertThatThrownBy(() -> watched.run("COMMIT")).hasMessageContaining("was removed before");
    assertThat(lake.value(COUNT)).isEqualTo("100");
  }

  @Tag("slow")
  @Test
  void aCommitIsNotOutrunByDeletionsOfOtherFiles() {
    watched.run("BEGIN", INSERT);
    deleteJunkAtEachLook();
    watched.run("COMMIT");
    assertThat(lake.value(COUNT)).isEqualTo("200");
  }

  @Test
  void theNextCleanupFreesAStalledOnesFileForGood() throws IOException {
    String file = lake.parquet("data/main/t/mine.parquet", "SELECT 7::BIGINT AS i", "");
    Path link = Files.createSymbolicLink(lake.directory.resolve("link.parquet"), Path.of(file));
    String add = "CALL ducklake_add_data_files('lake', 't', '%s')".formatted(link);
    stallOnceDoomed(
        () -> {
          lake.run("BEGIN", add);
          lake.refuses("COMMIT", ErrorCode.CONFLICT, "a cleanup is removing the file");
          lake.run(ROUTINE, add);
        });
    watched.runStalling(TestLake.ORPHANS);
    assertThat(lake.value("SELECT sum(i) FROM t")).isEqualTo("4957");
    assertThat(Path.of(file).resolveSibling(".").toFile().list()).hasSize(2);
  }

  @Tag("slow")
  @Test
  void theNextCleanupFinishesWhatAStalledOneHasBegun() {
    lake.run("DROP TABLE t", TestLake.EXPIRE);
    watched.stallAt(
        "delete",
        ".parquet",
        () -> {
          lake.run(ROUTINE);
          assertThat(lake.files()).isEmpty();
          assertThat(
                  lake.value(
                      "SELECT value FROM __ducklake_metadata_lake.ducklake_metadata WHERE key ="
                          + " 'pintail_last_file_deletion'"))
              .endsWith("idle");
        });
    watched.runStalling(TestLake.CLEAN_UP);
  }

  @Tag("slow")
  @Test
  void aClaimComesEitherBeforeTheDoomOrNotAtAll() throws IOException {
    Claims claims = lake.lake.maintenance().claims();
    List<String> files = lake.files();
    Options before;
    try (Transaction transaction = lake.lake.begin()) {
      before = transaction.options();
    }
    Claim claim = new Claim("late", Map.of(), files, List.of(), null);
    lake.run("DROP TABLE t", TestLake.EXPIRE);
    watched.stallAt(
        "createDirectory", "_pintail.owner", () -> claims.make(claim, before, () -> {}));
    watched.runStalling(TestLake.CLEAN_UP);
    assertThat(lake.files()).isEqualTo(files);

    claims.release("late", before, () -> {});
    Consumer<Claim> refused =
        some ->
            assertThatThrownBy(() -> claims.make(some, before, () -> {}))
                .hasMessageContaining("cleanup is deleting");
    watched.stallAt("delete", ".parquet", () -> refused.accept(claim));
    watched.runStalling(TestLake.CLEAN_UP);

    lake.run("CREATE TABLE t(i INT)");
    String source = LakePaths.parent(lake.parquet("data/main/t/source/a.parquet", "SELECT 1", ""));
    stallOnceDoomed(
        () -> refused.accept(new Claim("source", Map.of(), List.of(), List.of(source), null)));
    watched.runStalling(TestLake.ORPHANS);
    assertThat(claims.all()).isEmpty();
    assertThat(lake.files()).isEmpty();
  }

  @Tag("slow")
  @Test
  void aCleanupThatIsOvertakenLeavesNoMarkerThatLooksLikeARivals() {
    lake.run(ROUTINE);
    watched.stallAt("createDirectory", "_pintail.owner", () -> lake.run(ROUTINE, ROUTINE));
    watched.runStalling(ROUTINE);
    lake.run(ROUTINE);
    assertThat(lake.directory.resolve("data/_pintail.owner").toFile().list()).hasSize(1);
  }

  @Tag("slow")
  @ParameterizedTest
  @EnumSource
  void aPublisherThatHasLostItsTurnReplacesNoVersion(Format format) {
    String location = lake.publish("t", format);
    lake.run(INSERT);
    watched.stallAt(
        "writeIfAbsent",
        ".json",
        () -> {
          endTurns();
          lake.run("DELETE FROM t WHERE i >= 30");
          lake.publish("t", format);
        });
    watched.runStalling("CALL lake.publish('t', '%s')".formatted(format));
    assertThat(lake.readBack(location)).isEqualTo(lake.rows("FROM t")).hasSize(60);
    assertThat(lake.lake.maintenance().claims().all()).hasSize(1);
  }

  @Tag("slow")
  @Test
  void aLateHintDoesNotHideANewerVersion() {
    watched.stallAt(
        "write",
        "version-hint",
        () -> {
          endTurns();
          lake.run(INSERT);
          lake.publish("t", Format.ICEBERG);
        });
    watched.runStalling("CALL lake.publish('t', 'iceberg')");
    assertThat(lake.directory.resolve("data/main/t/_pintail/iceberg/metadata/version-hint.text"))
        .hasContent("2");
  }

  @Tag("slow")
  @Test
  void aPublisherThatAddsNothingLeavesAStalledOneItsFiles() {
    String location = lake.publish("t", Format.DELTA);
    lake.run("INSERT INTO t FROM range(100, 200)");
    watched.stallAt(
        "writeIfAbsent",
        ".json",
        () -> {
          endTurns();
          lake.run("DELETE FROM t WHERE i >= 100");
          lake.publish("t", Format.DELTA);
          lake.cleanUp();
        });
    watched.runStalling("CALL lake.publish('t', 'delta')");
    assertThat(lake.readBack(location)).hasSize(200);
  }

  @Tag("slow")
  @ParameterizedTest
  @EnumSource
  void publishingAndUnpublishingLeaveNoHalfOfALog(Format format) {
    String remove = "CALL lake.unpublish('t', '%s')".formatted(format);
    String location = lake.publish("t", format);
    lake.run(INSERT);
    watched.stallAt(
        "writeIfAbsent",
        ".json",
        () -> {
          endTurns();
          lake.run(remove);
        });
    watched.runStalling("CALL lake.publish('t', '%s')".formatted(format));
    assertThat(lake.readBack(location)).hasSize(200);

    watched.stallAt(
        "delete",
        ".json",
        () -> {
          endTurns();
          lake.run(INSERT);
          lake.publish("t", format);
        });
    watched.runStalling(remove);
    assertThat(lake.files()).hasSize(3);
  }

  /**
   * A cleanup looks at the claims to copy their files after it renews the marker, and next after
   * the doom.
   */
  private void stallOnceDoomed(Runnable meanwhile) {
    Runnable afterCopying = () -> watched.stallAt("list", "_pintail.claims", meanwhile);
    watched.stallAt(
        "createDirectory",
        "_pintail.owner",
        () -> watched.stallAt("list", "_pintail.claims", afterCopying));
  }

  private void deleteJunk() {
    lake.run("CREATE TABLE junk AS FROM range(20)", "DROP TABLE junk", TestLake.EXPIRE);
    assertThat(lake.rows("FROM ducklake_cleanup_old_files('lake', cleanup_all => true)"))
        .isNotEmpty();
  }

  private void deleteJunkAtEachLook() {
    watched.stallAt(
        "find",
        ".parquet",
        () -> {
          deleteJunk();
          deleteJunkAtEachLook();
        });
  }

  /** As those who wait do with a process that has fallen silent. */
  private void endTurns() {
    try (Connection catalog =
            DriverManager.getConnection("jdbc:sqlite:" + lake.directory.resolve("lake.db"));
        Statement statement = catalog.createStatement()) {
      assertThat(statement.executeUpdate("DELETE FROM pintail_turn")).isOne();
    } catch (SQLException e) {
      throw new AssertionError(e);
    }
  }
}
