package dev.pintail.production;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pintail.storage.Storage;
import dev.pintail.testkit.TestCatalog;
import dev.pintail.testkit.TestS3;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A table that is more than four times the size of the disk cache. */
@Tag("slow")
class SmallCacheTest {
  private static final long CACHE_BYTES = 1_000_000;
  private static final int FILES = 16;
  private static final int ROWS_PER_FILE = 16_000;
  private static final String ROWS =
      "SELECT i, hash(i) AS h, {s: CASE WHEN i %% 9 > 0 THEN 'it''s, ' || i %% 50 END, l: [i %% 3,"
          + " NULL]} AS nest, hash(-i) AS g FROM range(%d, %d) r(i)";
  private static final String SUMMARY = "SELECT count(*), sum(hash(i, h, nest, g)) FROM ";

  @TempDir Path directory;
  private final String bucket = TestS3.shared().newBucket();
  private User user;
  private String expected;

  @BeforeEach
  void fill() {
    user = open(directory, bucket, TestS3.shared().port());
    user.run("CREATE TABLE t AS " + ROWS.formatted(0, ROWS_PER_FILE));
    for (int file = 1; file < FILES; file++) {
      user.run("INSERT INTO t " + ROWS.formatted(file * ROWS_PER_FILE, (file + 1) * ROWS_PER_FILE));
    }
    expected = user.row(SUMMARY + "(" + ROWS.formatted(0, FILES * ROWS_PER_FILE) + ")");
    assertThat(user.row("SELECT sum(data_file_size_bytes) FROM ducklake_list_files('lake', 't')"))
        .asLong()
        .isGreaterThan(4 * CACHE_BYTES);
  }

  @AfterEach
  void close() {
    user.close();
  }

  @Test
  void isScannedChangedAndCompacted() throws IOException {
    assertThat(user.row(SUMMARY + "t")).isEqualTo(expected);
    assertThat(cachedBytes()).isLessThanOrEqualTo(CACHE_BYTES);

    user.run("CALL ducklake_merge_adjacent_files('lake')");
    assertThat(cachedBytes()).isLessThanOrEqualTo(CACHE_BYTES);
    assertThat(user.dataFiles("t")).hasSize(1);
    assertThat(user.row(SUMMARY + "t WHERE rowid = i")).isEqualTo(expected);
    // The one file is larger than the cache, and must not stay once it has been read.
    assertThat(cachedBytes()).isLessThanOrEqualTo(CACHE_BYTES);
    assertThat(user.row("SELECT count(*) FROM t AT (VERSION => 2)"))
        .isEqualTo("" + 2 * ROWS_PER_FILE);
  }

  @Test
  void aFileThatIsMissingFromTheLastBatchFailsTheScan() {
    String last = user.dataFiles("t").get(FILES - 1);
    try (Storage storage = Store.open(directory)) {
      storage.delete(List.of(last));
    }
    assertThat(user.fails(SUMMARY + "t")).hasMessageContaining(last);
  }

  @Test
  void twoProcessesEvictEachOthersFilesAndStillReadRightly() throws Exception {
    Path output = directory.resolve("output");
    Process other =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                OtherProcess.class.getName(),
                directory.toString(),
                bucket,
                Integer.toString(TestS3.shared().port()))
            .redirectOutput(output.toFile())
            .redirectError(directory.resolve("errors").toFile())
            .start();
    try {
      do {
        assertThat(user.row(SUMMARY + "t")).isEqualTo(expected);
      } while (!other.waitFor(200, TimeUnit.MILLISECONDS));
    } finally {
      other.destroyForcibly();
    }
    assertThat(Files.readAllLines(output))
        .as(Files.readString(directory.resolve("errors")))
        .containsExactly(expected, expected);
  }

  /** Scans the table twice, and prints what it finds. */
  static final class OtherProcess {
    private OtherProcess() {}

    public static void main(String[] args) {
      try (User user = open(Path.of(args[0]), args[1], Integer.parseInt(args[2]))) {
        System.out.println(user.row(SUMMARY + "t"));
        System.out.println(user.row(SUMMARY + "t"));
      }
    }
  }

  private static User open(Path directory, String bucket, int port) {
    return new User(directory.resolve("cache"), CACHE_BYTES)
        .run(TestS3.createSecretSql(port))
        .attach(TestCatalog.SQLITE.newLocation(directory), bucket);
  }

  /** The files are sparse, so count the blocks that they hold. */
  private long cachedBytes() throws IOException {
    long bytes = 0;
    try (Stream<Path> files = Files.list(directory.resolve("cache"))) {
      for (Path list : files.filter(file -> file.toString().endsWith(".blocks")).toList()) {
        long blocks = 0;
        for (byte present : Files.readAllBytes(list)) {
          blocks += present;
        }
        bytes +=
            Math.min(blocks << 16, Files.size(Path.of(list.toString().replace(".blocks", ""))));
      }
    }
    return bytes;
  }
}
