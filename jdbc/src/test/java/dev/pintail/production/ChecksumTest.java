package dev.pintail.production;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pintail.Lake;
import dev.pintail.maintenance.Maintenance.Coverage;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.file.StoredFile;
import dev.pintail.storage.Storage;
import dev.pintail.testkit.TestCatalog;
import dev.pintail.testkit.TestPostgres;
import dev.pintail.testkit.TestS3;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** One flipped bit in a file that Pintail wrote is found, and is never passed on. */
class ChecksumTest {
  private static final String ROWS = "SELECT hash(i) AS h, i FROM range(%s, %s) r(i)";
  private static final String SUM = "SELECT sum(h) FROM t";
  private static final String PROBLEMS =
      "SELECT file FROM lake.verify() WHERE problem LIKE '%checksum%'";

  @TempDir Path directory;
  private User user;
  private Storage storage;
  private String location;

  @BeforeEach
  void open() {
    user = new User(directory.resolve("cache")).withS3();
    storage = Store.open(directory.resolve("other"));
    location = TestCatalog.SQLITE.newLocation(directory);
  }

  @AfterEach
  void close() {
    user.close();
    storage.close();
  }

  @ParameterizedTest
  @EnumSource(TestCatalog.class)
  void everyWayOfWritingAFileRecordsItsChecksum(TestCatalog catalog) throws IOException {
    location = catalog.newLocation(directory);
    Path csv = Files.writeString(directory.resolve("in.csv"), "h,i\n" + "1,2\n".repeat(30));
    fill(false)
        .run(
            """
            CALL ducklake_merge_adjacent_files('lake'); CALL lake.load('t', '%s');
            DELETE FROM t WHERE i BETWEEN 10 AND 40; UPDATE t SET h = 0 WHERE i > 150;
            INSERT INTO t VALUES (1, -1), (1, -2); DELETE FROM t WHERE i = -1;
            CALL ducklake_flush_inlined_data('lake');
            CALL ducklake_rewrite_data_files('lake', delete_threshold => 0.01)
            """
                .formatted(csv));
    assertThat(user.rows("FROM lake.verify()")).isEmpty();
    List<String> files =
        storage.list(directory + "/data/main/").stream().map(Storage.Entry::path).toList();
    for (String file : files) {
      flipBit(file);
    }

    Coverage coverage = coverage(location);
    assertThat(coverage.withChecksum()).isEqualTo(coverage.files()).isGreaterThan(6);
    assertThat(user.rows(PROBLEMS)).hasSize((int) coverage.files()).isSubsetOf(files);
  }

  @Test
  void verifyReadsTheStoreAndNotTheCache() throws IOException {
    String sum = fill(true).row(SUM);
    String file = user.dataFiles("t").get(0);

    flipBit(file);
    assertThat(user.rows(PROBLEMS)).containsExactly(file);
    assertThat(user.row(SUM)).isNotEqualTo(sum);

    flipBit(file);
    assertThat(user.rows("FROM lake.verify()")).isEmpty();
    assertThat(user.row(SUM)).as("the cache has let go of the damaged bytes").isEqualTo(sum);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void damageInTheCacheIsFetchedAgain(boolean zeroed) throws IOException {
    String sum = fill(true).row(SUM);
    try (Stream<Path> entries = Files.list(directory.resolve("cache"))) {
      for (Path entry : entries.filter(file -> file.toString().endsWith(".part")).toList()) {
        if (zeroed) {
          Files.write(entry, new byte[(int) Files.size(entry)]);
        } else {
          flipBit(entry.toString());
        }
      }
    }
    assertThat(user.row(SUM)).isEqualTo(sum);
  }

  @ParameterizedTest(name = "on S3: {0}")
  @ValueSource(booleans = {false, true})
  void aDamagedFileIsNotReplacedByOneThatLooksSound(boolean remote) throws IOException {
    fill(remote);
    String data = user.dataFiles("t").get(0);
    assertRefusedWhileDamaged(data, "CALL ducklake_merge_adjacent_files('lake')", "CHECKPOINT");

    user.run("DELETE FROM t WHERE i < 50");
    String rewrite = "CALL ducklake_rewrite_data_files('lake', delete_threshold => 0.1)";
    assertRefusedWhileDamaged(data, rewrite);

    user.run("DELETE FROM t WHERE i = 50");
    assertRefusedWhileDamaged(
        user.row("SELECT max(delete_file) FROM ducklake_list_files('lake', 't')"),
        rewrite,
        "CALL ducklake_flush_inlined_data('lake')",
        "DELETE FROM t WHERE i < 80");

    assertThat(user.run("CHECKPOINT").run(rewrite).row("SELECT count(*), min(i) FROM t"))
        .isEqualTo("149|51");
  }

  @ParameterizedTest
  @EnumSource(TestCatalog.class)
  void aCopyRefusesDamageAndKeepsChecksums(TestCatalog catalog) throws IOException {
    fill(true).run("DELETE FROM t WHERE i < 50").row(SUM);
    Path backup = Files.createDirectory(directory.resolve("backup"));
    String target = catalog.newLocation(backup);
    String copy = "CALL lake.copy('%s', data_path => '%s/files/')".formatted(target, backup);
    String file = user.dataFiles("t").get(1);

    flipBit(file);
    assertThat(user.fails(copy)).hasMessageContainingAll(file, "damaged");
    assertThat(storage.list(backup + "/files/")).isEmpty();

    flipBit(file);
    user.run(copy).run("USE memory; DETACH lake").attach(target, backup + "/files/");
    assertThat(coverage(target)).isEqualTo(new Coverage(3, 3));
    String copied = user.dataFiles("t").get(1);
    flipBit(copied);
    assertThat(user.rows(PROBLEMS)).containsExactly(copied);
  }

  @Test
  void aLakeWithoutTheTableIsValidAndCleanupDropsWhatIsGone() throws SQLException {
    fill(false);
    try (Connection catalog = DriverManager.getConnection("jdbc:" + location);
        Statement statement = catalog.createStatement()) {
      statement.execute("DROP TABLE pintail_checksum");
      assertThat(user.rows("FROM lake.verify()")).isEmpty();
      user.run("INSERT INTO t " + ROWS.formatted(200, 300));
      assertThat(coverage(location)).isEqualTo(new Coverage(3, 1));

      user.run(
          "CALL ducklake_merge_adjacent_files('lake'); CALL ducklake_cleanup_old_files('lake',"
              + " cleanup_all => true)");

      try (ResultSet rows =
          statement.executeQuery("SELECT group_concat(file_name) FROM pintail_checksum")) {
        rows.next();
        assertThat(user.dataFiles("t").get(0)).endsWith("/" + rows.getString(1));
      }
    }
  }

  @Test
  void aRoleThatCannotCreateTheTableWritesWithoutAndThenWithIt() throws SQLException {
    String database = TestPostgres.shared().newDatabase();
    String role = "plain_" + database;
    location = TestPostgres.shared().location(database);
    fill(false);
    try (Connection catalog = TestPostgres.shared().connect(database);
        Statement statement = catalog.createStatement();
        User plain = new User(directory.resolve("cache"))) {
      statement.execute(
          "DROP TABLE pintail_checksum; CREATE ROLE %s LOGIN; REVOKE CREATE ON SCHEMA public FROM PUBLIC; GRANT ALL ON ALL TABLES IN SCHEMA public TO %s"
              .formatted(role, role));
      String insert = "INSERT INTO t " + ROWS.formatted(0, 100);
      plain
          .attach(location.replace("user=postgres", "user=" + role), directory.resolve("data"))
          .run(insert);
      assertThat(coverage(location)).isEqualTo(new Coverage(3, 0));

      user.run(insert);
      plain.run(insert);
      assertThat(coverage(location)).isEqualTo(new Coverage(5, 2));

      statement.execute("REVOKE ALL ON pintail_checksum FROM " + role);
      plain.run(insert).run("CALL ducklake_merge_adjacent_files('lake')");
      assertThat(plain.rows("FROM lake.verify()")).isEmpty();
      assertThat(plain.row("SELECT count(*) FROM t")).isEqualTo("600");
    }
  }

  private User fill(boolean remote) {
    return user.attach(location, remote ? TestS3.shared().newBucket() : directory.resolve("data"))
        .run("CALL set_option('parquet_compression', 'uncompressed')")
        .run("CREATE TABLE t AS " + ROWS.formatted(0, 100))
        .run("INSERT INTO t " + ROWS.formatted(100, 200));
  }

  private void assertRefusedWhileDamaged(String file, String... statements) throws IOException {
    String snapshot = user.row("FROM lake.current_snapshot()");
    flipBit(file);
    assertThat(user.rows(PROBLEMS)).containsExactly(file);
    for (String statement : statements) {
      assertThat(user.fails(statement))
          .as(statement)
          .hasMessageContainingAll(file, "damaged")
          .matches(failure -> failure.code() == ErrorCode.CORRUPT);
    }
    assertThat(user.row("FROM lake.current_snapshot()")).isEqualTo(snapshot);
    flipBit(file);
  }

  /** Of a value in a data file, and in a delete file of the path that it repeats. */
  private void flipBit(String file) throws IOException {
    ByteArrayOutputStream stored = new ByteArrayOutputStream();
    storage.transfer(
        new StoredFile(file, storage.find(file).orElseThrow().size(), null, null), stored);
    byte[] bytes = stored.toByteArray();
    bytes[file.endsWith("-delete.parquet") ? 40 : 100] ^= 1;
    Store.write(storage, file, bytes);
  }

  private static Coverage coverage(String location) {
    try (Lake lake = Lake.open(location)) {
      return lake.maintenance().checksumCoverage();
    }
  }
}
