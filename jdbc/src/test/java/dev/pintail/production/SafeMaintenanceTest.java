package dev.pintail.production;

import static org.assertj.core.api.Assertions.assertThat;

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
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Ways in which maintenance could destroy data. Each must be safe, or refused with the cause. */
class SafeMaintenanceTest {
  private static final String EXPIRE_ALL =
      "CALL ducklake_expire_snapshots('lake', older_than => now() + INTERVAL 1 DAY);";
  private static final String CLEAN_UP =
      "CALL ducklake_cleanup_old_files('lake', cleanup_all => true);";
  private static final String DELETE_ORPHANS =
      "CALL ducklake_delete_orphaned_files('lake', cleanup_all => true);";
  private static final String PURGE = EXPIRE_ALL + CLEAN_UP + DELETE_ORPHANS;
  private static final String FILL = "CREATE TABLE t AS FROM range(100) r(i)";
  private static final String SUM = "SELECT sum(i) FROM t";

  enum Site {
    SQLITE_AND_DISK,
    POSTGRES_AND_S3
  }

  @TempDir Path directory;
  private final List<User> users = new ArrayList<>();
  private String location;
  private String dataPath;
  private Storage storage;

  @BeforeEach
  void openStorage() {
    storage = Store.open(directory.resolve("cache"));
  }

  @AfterEach
  void close() {
    users.forEach(User::close);
    storage.close();
  }

  @ParameterizedTest
  @EnumSource
  void aSharedFileStaysUntilItsLastTableIsGone(Site site) {
    User user = create(site).run(FILL);
    String file = user.dataFiles("t").get(0);
    String respelled =
        storage.isRemote(file)
            ? file.replace("s3://", "s3a://")
            : file.replace("/main/", "/main/./../main//");
    user.run(addAs("same", file) + addAs("respelled", respelled));

    user.run("DROP TABLE t;" + PURGE + "DROP TABLE same;" + PURGE);
    assertThat(storage.find(file)).isPresent();
    assertThat(user.row("SELECT sum(i) FROM respelled")).isEqualTo("4950");
    user.run("DROP TABLE respelled;" + PURGE);
    assertThat(storage.find(file)).isEmpty();
  }

  @Test
  void aFileThatIsUsedThroughALinkStays() throws IOException {
    User user = create(Site.SQLITE_AND_DISK).run(FILL);
    Path link =
        Files.createSymbolicLink(
            directory.resolve("link.parquet"), Path.of(user.dataFiles("t").get(0)));
    user.run(addAs("linked", link.toString()) + "DROP TABLE t;" + PURGE);
    assertThat(user.row("SELECT sum(i) FROM linked")).isEqualTo("4950");
  }

  @Test
  void checkpointTakesOnlyThisLakesLeftovers() throws IOException {
    User user = create(Site.SQLITE_AND_DISK).run(FILL);
    Path file = Path.of(user.dataFiles("t").get(0));
    Path leftover =
        Files.copy(
            file,
            file.resolveSibling("ducklake-0000" + file.getFileName().toString().substring(13)));
    List<Path> own =
        List.of(file.resolveSibling("export.parquet"), Path.of(dataPath, "export.parquet"));
    for (Path path : own) {
      Files.copy(file, path);
    }
    try (Stream<Path> all = Files.walk(Path.of(dataPath))) {
      for (Path path : all.toList()) {
        Files.setLastModifiedTime(path, FileTime.from(Instant.now().minus(Duration.ofDays(30))));
      }
    }
    user.run("CHECKPOINT; CALL ducklake_delete_orphaned_files('lake')");
    assertThat(leftover).doesNotExist();
    assertThat(own).allMatch(Files::exists);
    assertThat(user.row(SUM)).isEqualTo("4950");
  }

  @ParameterizedTest
  @EnumSource
  void anotherLakeUnderTheSameDataPathKeepsItsFiles(Site site) throws IOException {
    User first = create(site).run(FILL);
    location = catalogOf(site).newLocation(Files.createDirectory(directory.resolve("second")));
    User second = join().run(FILL + "; DELETE FROM t WHERE i >= 50");
    first.run(PURGE);
    second.run(PURGE);
    assertThat(storage.list(dataPath + "main/")).hasSize(3);
    assertThat(List.of(first.row(SUM), second.row(SUM))).containsExactly("4950", "1225");
  }

  @ParameterizedTest
  @EnumSource
  void aTransactionWhoseFileWasTakenAsAnOrphanCannotCommit(Site site) {
    User writer = create(site).run(FILL);
    User janitor = join();
    for (String change : List.of("INSERT INTO t FROM range(100)", "DELETE FROM t WHERE i < 50")) {
      writer.run("BEGIN;" + change);
      assertThat(janitor.rows("CALL ducklake_delete_orphaned_files('lake')")).isEmpty();
      String taken = janitor.row(DELETE_ORPHANS);
      LakeException refusal = writer.fails("COMMIT");
      assertThat(refusal.code()).isEqualTo(ErrorCode.CONFLICT);
      assertThat(refusal).hasMessageContaining(taken);
      assertThat(writer.row(SUM)).isEqualTo("4950");
    }
  }

  @ParameterizedTest
  @EnumSource
  void aDeleteWhoseSnapshotExpiredUnderItIsRefused(Site site) {
    User writer =
        create(site)
            .run(FILL + "; INSERT INTO t FROM range(100, 200); BEGIN; DELETE FROM t WHERE i < 5");
    join()
        .run("CALL ducklake_merge_adjacent_files('lake'); CREATE TABLE later(i INT);" + EXPIRE_ALL);
    LakeException refusal = writer.fails("COMMIT");
    assertThat(refusal.code()).isEqualTo(ErrorCode.CONFLICT);
    assertThat(refusal).hasMessageContaining("expired");
    assertThat(writer.run("DELETE FROM t WHERE i < 5").row("SELECT count(*) FROM t"))
        .isEqualTo("195");
  }

  @ParameterizedTest
  @EnumSource
  void aReaderWhoseSnapshotExpiredUnderItGetsAnError(Site site) {
    User reader = create(site).run(FILL + "; CREATE TABLE other(i INT); BEGIN; FROM other");
    join().run("DELETE FROM t; CREATE TABLE later(i INT);" + EXPIRE_ALL);
    assertThat(reader.fails(SUM)).hasMessageContaining("expired");
  }

  @Test
  void aRetentionWithoutAUnitIsRefused() throws SQLException {
    User user = create(Site.POSTGRES_AND_S3).run(FILL);
    for (String option : List.of("expire_older_than", "delete_older_than")) {
      for (String span : List.of("'7'", "7", "' 7.5 '", "'-7 days'")) {
        assertThat(user.fails("CALL lake.set_option('%s', %s)".formatted(option, span)).code())
            .isEqualTo(ErrorCode.INVALID_ARGUMENT);
      }
    }
    // DuckDB stores it.
    try (Connection catalog =
            TestPostgres.shared().connect(location.substring(location.lastIndexOf('=') + 1));
        Statement statement = catalog.createStatement()) {
      statement.execute(
          "INSERT INTO ducklake_metadata(key, value) VALUES ('expire_older_than', '7')");
    }
    assertThat(user.fails("CHECKPOINT")).hasMessageContainingAll("expire_older_than", "unit");
    assertThat(user.rows("FROM lake.snapshots()")).hasSize(2);
  }

  @ParameterizedTest
  @EnumSource
  void compactionWorksInBoundedJobsBesideAnAppender(Site site) {
    User janitor =
        create(site)
            .run("CREATE TABLE t(i BIGINT); CALL lake.set_option('target_file_size', '4KB')");
    User appender = join();
    String append = "INSERT INTO t FROM range(%d00, %d00)";
    IntStream.range(0, 16).forEach(i -> appender.run(append.formatted(i, i + 1)));
    String merge =
        "SELECT files_processed FROM ducklake_merge_adjacent_files('lake', max_compacted_files =>"
            + " 2)";
    assertThat(janitor.run("BEGIN").rows(merge))
        .hasSize(2)
        .allSatisfy(files -> assertThat(files).asInt().isBetween(2, 8));
    appender.run(append.formatted(16, 17));
    janitor.run("COMMIT");

    CompletableFuture<Void> appends =
        CompletableFuture.runAsync(
            () -> IntStream.range(17, 30).forEach(i -> appender.run(append.formatted(i, i + 1))));
    do {
      janitor.run("CHECKPOINT;" + EXPIRE_ALL + CLEAN_UP);
    } while (!appends.isDone());
    appends.join();
    assertThat(janitor.row("SELECT count(*), count(DISTINCT i), count(DISTINCT rowid) FROM t"))
        .isEqualTo("3000|3000|3000");
  }

  private static String addAs(String table, String file) {
    return "CREATE TABLE %s(i BIGINT); CALL ducklake_add_data_files('lake', '%s', '%s');"
        .formatted(table, table, file);
  }

  private static TestCatalog catalogOf(Site site) {
    return site == Site.SQLITE_AND_DISK ? TestCatalog.SQLITE : TestCatalog.POSTGRES;
  }

  private User create(Site site) {
    location = catalogOf(site).newLocation(directory);
    dataPath = site == Site.SQLITE_AND_DISK ? directory + "/data/" : TestS3.shared().newBucket();
    return join();
  }

  private User join() {
    return connect().attach(location, dataPath);
  }

  private User connect() {
    User user = new User(directory.resolve("cache")).withS3();
    users.add(user);
    return user;
  }
}
