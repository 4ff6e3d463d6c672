package dev.pintail.production;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pintail.Lake;
import dev.pintail.engine.Engine;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.testkit.TestPostgres;
import dev.pintail.testkit.TestS3;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which of a lake's catalogs may delete its files, and where a moved lake finds them. */
class LakeOwnerTest {
  private static final String FILL = "CREATE TABLE t AS FROM range(100) r(i);";
  private static final String SUM = "SELECT sum(i) FROM t";
  private static final String EXPIRE =
      "CALL expire_snapshots(older_than => now() + INTERVAL 1 DAY);";
  private static final String DROP = "DROP TABLE t;" + EXPIRE;
  private static final String CLEAN_UP = "CALL cleanup_old_files(cleanup_all => true);";
  private static final String ORPHANS = "CALL delete_orphaned_files(cleanup_all => true);";
  private static final String CLAIM = "CALL ducklake_claim_data_path('lake')";
  private static final String STORED_PATH =
      "SELECT value FROM __ducklake_metadata_lake.ducklake_metadata WHERE key = 'data_path'";

  /** What a catalog holds of Pintail's own tables. */
  enum Maker {
    PINTAIL,
    EARLIER_PINTAIL,
    DUCKDB
  }

  @TempDir Path temporary;
  private Path home;
  private Path catalog;
  private User user;

  @BeforeEach
  void connect() throws IOException {
    home = Files.createDirectory(temporary.toRealPath().resolve("home"));
    catalog = home.resolve("lake.db");
    user = new User(temporary.resolve("cache"));
  }

  @AfterEach
  void close() {
    user.close();
  }

  @ParameterizedTest
  @EnumSource
  void aCopiedCatalogDeletesNothingUntilItIsClaimed(Maker maker) throws Exception {
    create(maker, "data");
    Path copy = Files.copy(catalog, home.resolve("copy.db"));
    open(copy).run(DROP);
    assertRefused(CLEAN_UP, ORPHANS, "CALL cleanup_old_files(dry_run => true)");
    assertThat(open(catalog).row(SUM)).isEqualTo("4950");

    open(copy).run(CLAIM + ";" + CLEAN_UP + FILL);
    assertThat(Folders.parquetFiles(home)).hasSize(1);
    open(catalog);
    assertRefused(CLEAN_UP, ORPHANS);
    assertThat(open(copy).row(SUM)).isEqualTo("4950");
  }

  @Test
  void maintenanceInACopyDoesAllButDeleteAndSaysSo() throws Exception {
    create(Maker.PINTAIL, "data");
    open(Files.copy(catalog, home.resolve("copy.db")));
    user.run("CHECKPOINT; CALL set_option('delete_older_than', '1 microsecond')");
    for (String routine : List.of("CHECKPOINT", "CALL maintain()")) {
      user.run("INSERT INTO t FROM range(100);".repeat(5));
      assertRefused(routine);
      assertThat(user.dataFiles("t")).hasSize(1);
    }
    assertThat(user.rows("FROM advice()")).anyMatch(row -> row.contains("lake.claim_data_path()"));
    assertThat(open(catalog).row(SUM)).isEqualTo("4950");
  }

  @Test
  void aCopyInTheOriginalsPlaceIsNotTheOriginal() throws Exception {
    create(Maker.PINTAIL, "data");
    Path live = Files.move(catalog, temporary.resolve("live.db"));
    open(Files.copy(live, catalog)).run(DROP);
    assertRefused(CLEAN_UP);
  }

  @Test
  void anEarlierStateOfTheSameFileIsFoundOutByTheMarker() throws Exception {
    create(Maker.PINTAIL, "data");
    byte[] earlier = Files.readAllBytes(catalog);
    open(catalog).run("INSERT INTO t FROM range(100); CHECKPOINT");
    detach();
    Files.write(catalog, earlier);
    open(catalog);
    assertRefused(ORPHANS);
  }

  @ParameterizedTest
  @CsvSource({"PINTAIL, data", "EARLIER_PINTAIL, data", "DUCKDB, lake.db.files"})
  void aLakeThatIsWhereItWasNeedsNoClaim(Maker maker, String data) throws Exception {
    create(maker, data);
    open(catalog).run(DROP + CLEAN_UP);
    assertThat(Folders.parquetFiles(home)).isEmpty();
    detach();
    open(Files.move(catalog, home.resolve("renamed.db"))).run(FILL + DROP + CLEAN_UP);
    assertThat(Folders.parquetFiles(home)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "PINTAIL, lake.db.files, true",
    "PINTAIL, data/lake, false",
    "EARLIER_PINTAIL, data, true",
    "DUCKDB, lake.db.files, true",
    "DUCKDB, lake.db.files, false"
  })
  void aFolderThatWasCopiedOrMovedWorksOnItsOwnFiles(Maker maker, String data, boolean copied)
      throws Exception {
    create(maker, data);
    open(catalog)
        .run(
            """
            COPY (SELECT 50::BIGINT AS i) TO '%1$s/input.parquet';
            CALL add_data_files('t', '%1$s/input.parquet')
            """
                .formatted(home));
    detach();
    List<Path> originals = Folders.parquetFiles(home);
    Path other = home.resolveSibling("other");
    Path folder = copied ? Folders.copy(home, other) : Files.move(home, other);

    open(folder.resolve("lake.db")).run("INSERT INTO t FROM range(100)");
    assertThat(user.row(SUM)).isEqualTo("9950");
    assertThat(user.dataFiles("t")).hasSize(3).allMatch(file -> file.startsWith(folder + "/"));
    assertThat(user.row(STORED_PATH)).isEqualTo(folder.resolve(data) + "/");
    user.run(DROP + CLEAN_UP + ORPHANS);
    assertThat(Folders.parquetFiles(folder)).containsExactly(folder.resolve("input.parquet"));
    if (copied) {
      assertThat(Folders.parquetFiles(home)).isEqualTo(originals);
      assertThat(open(catalog).row(SUM)).isEqualTo("5000");
      user.run(DROP + CLEAN_UP);
    }
  }

  @Test
  void aCopiedFolderThatHadNoFilesWritesItsOwn() throws Exception {
    open(catalog).run("CREATE TABLE t(i BIGINT)");
    detach();
    Path folder = Folders.copy(home, home.resolveSibling("other"));
    open(folder.resolve("lake.db")).run("INSERT INTO t FROM range(100)");
    assertThat(Folders.parquetFiles(folder)).hasSize(1);
  }

  @Test
  void aFolderThatWasRestoredInItsOldPlaceNeedsNoClaim() throws Exception {
    create(Maker.PINTAIL, "data");
    Folders.copy(Files.move(home, home.resolveSibling("backup")), home);
    open(catalog).run(DROP + CLEAN_UP);
    assertThat(Folders.parquetFiles(home)).isEmpty();
  }

  @Test
  void aBackupOfTheCatalogInACopiedFolderIsStillACopy() throws Exception {
    create(Maker.PINTAIL, "data");
    Files.copy(catalog, home.resolve("backup.db"));
    open(Folders.copy(home, home.resolveSibling("other")).resolve("backup.db")).run(DROP);
    assertRefused(CLEAN_UP);
  }

  @Test
  void aBackupOfTheFilesIsNotTakenForTheDataPath() throws Exception {
    Path disk = home.resolveSibling("disk").resolve("data");
    create(Maker.DUCKDB, disk.toString());
    Folders.copy(disk, home.resolve("data"));
    assertThat(open(catalog).dataFiles("t")).allMatch(file -> file.startsWith(disk + "/"));
  }

  @Test
  void aCopyWithFilesOfItsOwnCleansThoseAlone() throws Exception {
    create(Maker.PINTAIL, "data");
    Path copy = Files.copy(catalog, home.resolve("copy.db"));
    Path files = Folders.copy(home.resolve("data"), home.resolveSibling("files"));
    String own = "(DATA_PATH '%s', OVERRIDE_DATA_PATH true)";
    open("sqlite:" + copy, own.formatted(files)).run(ORPHANS + DROP);
    open(copy);
    assertRefused(CLEAN_UP);

    open("sqlite:" + copy, own.formatted(home.resolve("typo")));
    assertThat(user.fails(CLAIM)).hasMessageContaining("files are not there");
    open("sqlite:" + copy, own.formatted(files)).run(CLAIM);
    open(copy).run(CLEAN_UP);
    assertThat(Folders.parquetFiles(files)).isEmpty();
    assertThat(open(catalog).run(ORPHANS).row(SUM)).isEqualTo("4950");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "data"})
  void aRelativeDataPathIsStoredAsAnAbsoluteOne(String data) {
    Path relative = Path.of("").toAbsolutePath().relativize(home);
    String location = "sqlite:" + relative.resolve("lake.db");
    String options = data.isEmpty() ? "" : "(DATA_PATH '%s')".formatted(relative.resolve(data));
    open(location, options).run(FILL);
    assertThat(open(location, options).row(STORED_PATH))
        .isEqualTo(home.resolve(data.isEmpty() ? "lake.db.files" : data) + "/");
  }

  @Test
  void theRelativeDefaultOfAnEarlierReleaseIsReplaced() throws Exception {
    create(Maker.EARLIER_PINTAIL, "lake.db.files");
    Folders.edit(
        catalog, "UPDATE ducklake_metadata SET value = 'lake.db.files/' WHERE key = 'data_path'");
    assertThat(open("sqlite:" + catalog, "(READ_ONLY)").row(SUM)).isEqualTo("4950");
    assertThat(user.row(STORED_PATH)).isEqualTo("lake.db.files/");
    assertThat(open(catalog).row(STORED_PATH)).isEqualTo(catalog + ".files/");
    open("sqlite:" + catalog, "(DATA_PATH 'lake.db.files')").run(DROP + CLEAN_UP);
    assertThat(Folders.parquetFiles(home)).isEmpty();
  }

  @Test
  void cleanupsOfOneCatalogDoNotTakeEachOtherForCopies() throws Exception {
    create(Maker.PINTAIL, "data");
    try (Lake lake = Lake.open("sqlite:" + catalog);
        Engine engine = Engine.start()) {
      Runnable cleanUps =
          () -> {
            for (int i = 0; i < 15; i++) {
              assertThat(engine.call(lake, "cleanup_old_files", Map.of("cleanup_all", true)).rows())
                  .isEmpty();
            }
          };
      CompletableFuture<Void> other = CompletableFuture.runAsync(cleanUps);
      cleanUps.run();
      other.join();
    }
    assertThat(home.resolve("data/_pintail.owner").toFile().list()).hasSize(1);
  }

  @Test
  void aClaimShutsOutAnotherLakeOfTheSamePath() throws Exception {
    create(Maker.PINTAIL, "data");
    open("sqlite:" + home.resolve("second.db"), "(DATA_PATH '%s/data')".formatted(home)).run(CLAIM);
    open(catalog);
    assertRefused(CLEAN_UP);
  }

  @Test
  void aClonedDatabaseOnS3WaitsUntilItIsClaimedAndThenShutsOutTheOriginal() throws SQLException {
    TestPostgres server = TestPostgres.shared();
    String database = server.newDatabase();
    user.withS3();
    String prefix = TestS3.shared().newBucket() + "lake/";
    open(server.location(database), "(DATA_PATH '%s')".formatted(prefix)).run(FILL);
    detach();
    try (Connection connection = server.connect("postgres");
        Statement statement = connection.createStatement()) {
      statement.execute("CREATE DATABASE %1$s_copy TEMPLATE %1$s".formatted(database));
    }
    open(server.location(database + "_copy"), "").run(DROP);
    assertRefused(CLEAN_UP);
    open(
        server.location(database + "_copy"),
        "(DATA_PATH '%s', OVERRIDE_DATA_PATH true)".formatted(prefix.replace("s3:", "s3a:")));
    assertRefused(CLEAN_UP);
    assertThat(open(server.location(database), "").run(ORPHANS).row(SUM)).isEqualTo("4950");

    assertThat(open(server.location(database + "_copy"), "").run(CLAIM).rows(CLEAN_UP)).hasSize(1);
    open(server.location(database), "");
    assertRefused(CLEAN_UP, ORPHANS);
  }

  private void assertRefused(String... statements) {
    for (String statement : statements) {
      LakeException refusal = user.fails(statement);
      assertThat(refusal.code()).isEqualTo(ErrorCode.IN_USE);
      assertThat(refusal).hasMessageContainingAll("No file was deleted", CLAIM);
    }
  }

  private void create(Maker maker, String data) throws SQLException {
    open("sqlite:" + catalog, "(DATA_PATH '%s')".formatted(home.resolve(data))).run(FILL);
    detach();
    if (maker != Maker.PINTAIL) {
      Folders.edit(catalog, "DROP TABLE pintail_owner");
    }
    if (maker == Maker.DUCKDB) {
      Folders.edit(catalog, "DROP TABLE pintail_origin");
    }
  }

  private User open(Path file) {
    return open("sqlite:" + file, "");
  }

  private User open(String location, String options) {
    detach();
    return user.run("ATTACH 'ducklake:%s' AS lake %s; USE lake".formatted(location, options));
  }

  private void detach() {
    user.run("USE memory; DETACH DATABASE IF EXISTS lake");
  }
}
