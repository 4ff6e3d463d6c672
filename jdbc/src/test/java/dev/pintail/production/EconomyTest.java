package dev.pintail.production;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pintail.testkit.TestCatalog;
import dev.pintail.testkit.TestS3;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** How much of a wide file is fetched. {@code -Deconomy.megabytes=200} makes it larger. */
class EconomyTest {
  private static final int COLUMNS = 20;
  private static final long ROWS = Long.getLong("economy.megabytes", 16) * 1_000_000 / 8 / COLUMNS;

  @TempDir static Path directory;
  private static Meter meter;
  private static User user;
  private static long fileBytes;

  /** The same rows go to the lake, and to a plain table that gives the right answers. */
  @BeforeAll
  static void writeWideFile() throws IOException {
    meter = new Meter();
    user = new User(directory.resolve("cache")).run(TestS3.createSecretSql(meter.port()));
    user.run(
        """
        CREATE TABLE wide AS SELECT i AS id, i %% 7 AS small, {a: hash(i, -1), b: {c: i %% 11}} AS nest,
          [i %% 3, i %% 5] AS pair, 'k' || i %% 100 AS tag, %s FROM range(%d) t(i)
        """
            .formatted(
                IntStream.range(0, COLUMNS - 1)
                    .mapToObj(i -> "hash(i, %d) AS c%d".formatted(i, i))
                    .collect(joining(", ")),
                ROWS));
    user.attach(TestCatalog.SQLITE.newLocation(directory), TestS3.shared().newBucket())
        .run("CREATE TABLE wide AS FROM memory.wide");
    fileBytes =
        Long.parseLong(
            user.row("SELECT data_file_size_bytes FROM ducklake_list_files('lake', 'wide')"));
  }

  @AfterAll
  static void close() throws IOException {
    user.close();
    meter.close();
  }

  @BeforeEach
  void emptyTheCache() throws IOException {
    Path cache = Files.createDirectories(directory.resolve("cache"));
    try (Stream<Path> files = Files.list(cache)) {
      files.filter(file -> !file.endsWith("lock")).forEach(file -> file.toFile().delete());
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT sum(c7) FROM wide",
        "SELECT count(*) FROM wide",
        "SELECT count(*) FROM wide WHERE c3 % 2 = 0",
        "SELECT sum(c1) FROM wide WHERE small = 3",
        "SELECT sum(c1) FROM wide WHERE tag = 'k42'",
        "SELECT c2 FROM wide ORDER BY c9 LIMIT 3",
        "SELECT sum(x.c4), sum(y.c5) FROM wide x JOIN wide y ON x.id = y.small",
        "SELECT count(*), sum(n) FROM wide, range(3) r(n)",
        "SELECT sum(nest.a), sum(nest.b.c), sum(pair[2]) FROM wide",
        "SELECT max(rowid), sum(c6) FROM wide",
        "WITH w AS MATERIALIZED (FROM wide) SELECT (SELECT sum(c8) FROM w), (SELECT min(tag) FROM"
            + " w)",
        "SELECT sum(c0) FROM wide o WHERE EXISTS (FROM wide i WHERE i.small = o.id)",
        "SELECT sum(v) FROM (SELECT c10 AS v FROM wide UNION ALL SELECT c11 FROM wide)",
        "SELECT sum(r * small) FROM (SELECT *, rank() OVER (ORDER BY c12) AS r FROM wide)"
      })
  void aQueryFetchesOnlyItsColumnsAndOnlyOnce(String query) {
    List<String> expected = user.run("USE memory").rows(query);
    user.run("USE lake");
    Runnable check = () -> assertThat(user.rows(query)).isEqualTo(expected);
    long fetched = meter.bytesDuring(check);
    if (System.getProperty("economy.megabytes") != null) {
      System.out.printf("%,d of %,d bytes: %s%n", fetched, fileBytes, query);
    }
    assertThat(fetched).isLessThan(fileBytes / 5);
    assertThat(meter.bytesDuring(check)).isZero();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "DELETE FROM wide WHERE c3 % 100 = 0",
        "UPDATE wide SET c1 = c2 WHERE c3 % 100 = 0",
        "MERGE INTO wide USING range(50) s(k) ON id = k * 9 WHEN MATCHED THEN UPDATE SET c4 = c5",
        "INSERT INTO wide FROM wide WHERE c3 % 100 = 0",
        "ALTER TABLE wide RENAME c1 TO renamed; ALTER TABLE wide DROP c0; ALTER TABLE wide ADD c1"
            + " INT DEFAULT 5"
      })
  void aChangeKeepsTheColumnsThatItDoesNotName(String change) {
    List<String> results = new ArrayList<>();
    for (String database : List.of("memory", "lake")) {
      user.run("USE " + database + "; BEGIN");
      try {
        results.add(user.run(change).row("SELECT count(*), sum(hash(w)) FROM wide w"));
      } finally {
        user.run("ROLLBACK");
      }
    }
    assertThat(results.get(1)).isEqualTo(results.get(0));
  }

  @Test
  void aDeleteFetchesOnlyTheColumnsOfItsCondition() {
    assertThat(
            meter.bytesDuring(
                () -> user.run("USE lake; BEGIN; DELETE FROM wide WHERE c3 % 100 = 0; ROLLBACK")))
        .isLessThan(fileBytes / 5);
  }
}
