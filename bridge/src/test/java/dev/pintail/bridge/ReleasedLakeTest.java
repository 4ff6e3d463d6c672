package dev.pintail.bridge;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pintail.bridge.internal.view.Format;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.TableName;
import dev.pintail.transaction.Transaction;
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
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * A lake that the release 2b5d0d0 wrote. Into {@code t}, it loaded a.csv, b.csv and c.csv as
 * snapshots 1 to 3, reverted the last, and committed batch 7 of a stream. It published {@code p},
 * imported {@code s} from within the data path, and dropped both, and also {@code junk}.
 */
class ReleasedLakeTest {
  private static final String LOAD =
      "SELECT parse_filename(file), status FROM lake.load('t', '%s')";

  @RegisterExtension final TestLake lake = new TestLake();

  private Path home;

  @BeforeEach
  void unpack() throws Exception {
    Path fixture = Path.of(getClass().getResource("/lake-2b5d0d0").toURI());
    home = lake.directory.toRealPath().resolve("old");
    try (Stream<Path> files = Files.walk(fixture)) {
      for (Path file : files.toList()) {
        Files.copy(file, home.resolve(fixture.relativize(file)));
      }
    }
    try (Connection catalog = connect();
        Statement statement = catalog.createStatement()) {
      statement.executeUpdate(
          Files.readString(home.resolve("catalog.sql")).replace("@HOME@", home.toString()));
    }
    Path in = Files.createDirectory(home.resolve("in"));
    Files.writeString(in.resolve("a.csv"), "n\n1\n2\n");
    Files.writeString(in.resolve("b.csv"), "n\n3\n");
    Files.writeString(in.resolve("c.csv"), "n\n4\n");
  }

  @Test
  void theTablesAloneHoldAllThatItKnew() throws Exception {
    open();
    assertThat(
            ask(
                "SELECT version || ' ' || max(snapshot_id) FROM pintail_version,"
                    + " ducklake_snapshot"))
        .isEqualTo("1 10");
    assertThat(claimFiles()).hasSize(2);
    ask("DELETE FROM ducklake_tag");
    ask("DELETE FROM ducklake_metadata WHERE key LIKE 'pintail%'");
    for (Path file : claimFiles()) {
      Files.delete(file);
    }

    assertThat(claims(7)).isFalse();
    assertThat(claims(8)).isTrue();
    lake.run("CALL lake.revert(2)");
    assertThat(loadAll()).containsExactly("a.csv skipped", "b.csv loaded", "c.csv loaded");
    assertThat(lake.rows("FROM t")).containsExactly("1", "2", "3", "4");

    lake.cleanUp();
    assertThat(tablesWithFiles()).containsExactly("p", "s");
    assertThat(lake.readBack(home + "/data/main/p")).hasSize(20);
    lake.run("CALL ducklake_unpublish('lake', 'p', format => 'delta')");
    lake.cleanUp();
    assertThat(tablesWithFiles()).containsExactly("s");
  }

  @Test
  void aReadOnlyOpenChangesNothingAndKnowsAsMuch() throws Exception {
    ask("DELETE FROM ducklake_snapshot WHERE snapshot_id BETWEEN 5 AND 9");
    ask(
        """
        INSERT INTO ducklake_files_scheduled_for_deletion
        SELECT data_file_id, CASE WHEN f.path_is_relative THEN 'main/' || t.path ELSE '' END || f.path,
          f.path_is_relative, '2020-01-01 00:00:00+00'
        FROM ducklake_data_file f JOIN ducklake_table t USING (table_id)
        """);
    ask("DELETE FROM ducklake_data_file");
    byte[] before = Files.readAllBytes(home.resolve("lake.db"));

    lake.run("ATTACH 'ducklake:sqlite:%s/lake.db' AS old (READ_ONLY)".formatted(home));
    try {
      assertThat(
              lake.value(
                  "FROM ducklake_cleanup_old_files('old', cleanup_all => true, dry_run => true)"))
          .contains("/junk/");
      lake.run("CALL old.copy('sqlite:%s/copy.db')".formatted(home));
    } finally {
      lake.run("DETACH old");
    }
    assertThat(home.resolve("lake.db")).hasBinaryContent(before);

    lake.use("old/copy.db", home + "/copy.db.files/");
    assertThat(claims(7)).isFalse();
    assertThat(loadAll()).containsExactly("a.csv skipped", "b.csv skipped", "c.csv loaded");
  }

  @Test
  void whatTheReleaseStoresAfterTheMigrationCounts() throws Exception {
    open();
    lake.run("INSERT INTO t VALUES (4)", "CREATE TABLE q AS FROM range(20)");
    ask("UPDATE ducklake_tag SET end_snapshot = 11 WHERE begin_snapshot = 2");
    ask(
        "INSERT INTO ducklake_tag SELECT 1, 11, NULL, key, value FROM ducklake_tag WHERE"
            + " begin_snapshot = 3");
    ask("UPDATE ducklake_metadata SET value = '9' WHERE key = 'pintail_last_batch_stream'");
    // It has published another table under the claim that p had.
    Path earlier = claimFiles().get(0);
    Files.writeString(
        earlier.resolveSibling(earlier.getFileName().toString().replace(".01a2", ".01a3")),
        Files.readString(earlier)
            .replaceFirst(
                "\\./main/p/ducklake[^\"]*",
                lake.value("SELECT data_file FROM ducklake_list_files('lake', 'q')")));
    Files.delete(earlier);

    lake.run("DROP TABLE q");
    lake.cleanUp();
    assertThat(tablesWithFiles()).containsExactly("q", "s");
    assertThat(claims(9)).isFalse();
    assertThat(loadAll()).containsExactly("a.csv skipped", "b.csv loaded", "c.csv skipped");
  }

  @Test
  void publishingAgainKeepsTheClaimFileButNotWhatItLists() throws Exception {
    open();
    List<Path> claims = claimFiles();
    String first = lake.files().stream().filter(f -> f.contains("/p/ducklake")).findAny().get();
    lake.run("CREATE TABLE p AS FROM range(30) r(i)");
    String location = lake.publish("p", Format.DELTA);
    lake.run("DROP TABLE p");
    lake.cleanUp();
    assertThat(Path.of(first)).doesNotExist();
    assertThat(lake.readBack(location)).hasSize(30);
    assertThat(claimFiles()).isEqualTo(claims);

    ask("UPDATE pintail_claim SET content = '{\"holder\": ' WHERE content LIKE '%main.p%'");
    lake.refuses(TestLake.CLEAN_UP, ErrorCode.CORRUPT, "pintail_claim", "is damaged");
  }

  @Test
  void aMigrationThatFailsLeavesNothingBehind() throws Exception {
    ask("CREATE INDEX pintail_claim ON ducklake_tag(object_id)");
    open();
    assertThat(
            ask(
                "SELECT group_concat(name) FROM sqlite_master WHERE type = 'table' AND name LIKE"
                    + " 'pintail%'"))
        .isEqualTo("pintail_origin");
    assertThat(claims(7)).isFalse();

    ask("DROP INDEX pintail_claim");
    assertThat(loadAll()).containsExactly("a.csv skipped", "b.csv skipped", "c.csv loaded");
    assertThat(ask("SELECT count(*) FROM pintail_loaded_file")).isEqualTo("4");
  }

  @Test
  void whatACopyOfTheCatalogPublishesIsSparedByTheOriginal() throws Exception {
    open();
    lake.run("CREATE TABLE q AS FROM range(20)");
    ask("VACUUM INTO '%s/twin.db'".formatted(home));
    lake.use("old/twin.db", home + "/data/");
    String location = lake.publish("q", Format.DELTA);

    open();
    lake.run("DROP TABLE q");
    lake.cleanUp();
    assertThat(lake.readBack(location)).hasSize(20);
  }

  private void open() {
    lake.use("old/lake.db", home + "/data/");
  }

  private List<String> loadAll() {
    return lake.rows(LOAD.formatted(home + "/in/*.csv"));
  }

  private boolean claims(long batch) {
    try (Transaction transaction = lake.lake.begin()) {
      return transaction.claimBatch(transaction.table(new TableName("main", "t")), "stream", batch);
    }
  }

  private List<String> tablesWithFiles() {
    return lake.files().stream()
        .filter(file -> file.endsWith(".parquet"))
        .map(file -> Path.of(file).getParent().getFileName().toString())
        .sorted()
        .toList();
  }

  private List<Path> claimFiles() throws IOException {
    try (Stream<Path> files = Files.list(home.resolve("data/_pintail.claims"))) {
      return files.sorted().toList();
    }
  }

  private String ask(String sql) throws SQLException {
    try (Connection catalog = connect();
        Statement statement = catalog.createStatement()) {
      if (!statement.execute(sql)) {
        return "";
      }
      ResultSet rows = statement.getResultSet();
      rows.next();
      return rows.getString(1);
    }
  }

  private Connection connect() throws SQLException {
    return DriverManager.getConnection("jdbc:sqlite:" + home.resolve("lake.db"));
  }
}
