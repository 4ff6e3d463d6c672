package dev.pintail.production;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Files and snapshots that maintenance must leave, however short the lake's retention is. */
class ForeignFilesTest {
  private static final String DUCKDB_NAME = "ducklake-01900000-0000-7000-8000-000000000000.parquet";
  private static final String CLEAN_UP = "CALL cleanup_old_files(cleanup_all => true)";
  private static final String ORPHANS = "CALL delete_orphaned_files(cleanup_all => true)";
  private static final String SCHEDULE =
      "FROM __ducklake_metadata_lake.ducklake_files_scheduled_for_deletion";

  @TempDir Path directory;
  private Path data;
  private User user;

  @BeforeEach
  void createLake() {
    data = directory.resolve("data");
    user =
        new User(directory.resolve("cache"))
            .attach("sqlite:" + directory.resolve("lake.db"), data)
            .run(
                """
                CREATE TABLE t AS FROM range(100) r(i);
                CALL set_option('delete_older_than', '1 microsecond')
                """);
  }

  @AfterEach
  void close() {
    user.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"CHECKPOINT", "CALL maintain()"})
  void addedFilesOutliveTheirMerge(String routine) throws IOException {
    List<Path> added =
        List.of(
            directory.resolve("outside.parquet"),
            directory.resolve("data2/beside.parquet"),
            data.resolve("inbox/inside.parquet"),
            data.resolve("main/t/among.parquet"),
            data.resolve("main/t/" + DUCKDB_NAME));
    for (Path file : added) {
      user.run("CALL add_data_files('t', '%s')".formatted(write(file)));
    }
    user.run(routine + ";" + routine + "; CALL cleanup_old_files(older_than => now())");
    assertThat(user.dataFiles("t")).hasSize(1);
    assertThat(added).allMatch(Files::exists);
    assertThat(Folders.parquetFiles(directory)).hasSize(added.size() + 1);
    assertThat(user.rows(SCHEDULE)).isEmpty();
  }

  @Test
  void aFileFromOutsideIsNeverScheduledAsDuckDbWouldDeleteIt() throws IOException {
    Path merged = write(directory.resolve("merged.parquet"));
    Path dropped = write(directory.resolve("dropped.parquet"));
    user.run(
        """
        CALL add_data_files('t', '%s'); CALL merge_adjacent_files();
        CREATE TABLE u(i BIGINT); CALL add_data_files('u', '%s'); DROP TABLE u;
        CALL expire_snapshots(older_than => now())
        """
            .formatted(merged, dropped));
    assertThat(user.row(SCHEDULE)).contains("main/t/ducklake-");
  }

  @Test
  void aScheduledPathThatLeadsOutsideIsForgotten() throws IOException, SQLException {
    Path outside = write(directory.resolve("data2").resolve(DUCKDB_NAME));
    Files.createSymbolicLink(data.resolve("link"), outside.getParent());
    Files.createSymbolicLink(data.resolve("main/t/" + DUCKDB_NAME), outside);
    List<String> spellings =
        List.of(
            "'%s', false".formatted(outside),
            "'file://%s', false".formatted(outside),
            "'gs://bucket/x.parquet', false",
            "'../data2/%s', true".formatted(DUCKDB_NAME),
            "'link/%s', true".formatted(DUCKDB_NAME),
            "'link/../data2/%s', true".formatted(DUCKDB_NAME),
            "'main/t/%s', true".formatted(DUCKDB_NAME));
    for (int i = 0; i < spellings.size(); i++) {
      Folders.edit(
          directory.resolve("lake.db"),
          "INSERT INTO ducklake_files_scheduled_for_deletion VALUES (%s, %s, '2020-01-01 00:00:00+00')"
              .formatted(100 + i, spellings.get(i)));
    }
    assertThat(user.rows(CLEAN_UP)).containsExactly(data + "/main/t/" + DUCKDB_NAME);
    assertThat(outside).exists();
    assertThat(user.rows(SCHEDULE)).isEmpty();
  }

  @Test
  void routineOrphanRemovalTakesOnlyWhatTheLakeWrote() throws IOException {
    Path live = Path.of(user.dataFiles("t").get(0));
    String lost = "ducklake-0000" + live.getFileName().toString().substring(13);
    List<Path> kept =
        List.of(
            write(live.resolveSibling("mine.parquet")),
            write(live.resolveSibling(DUCKDB_NAME)),
            write(data.resolve("main/saved").resolve(live.getFileName())),
            write(data.resolve("backup/main/t").resolve(lost)));
    Path leftover = write(data.resolve("main/uncommitted/day=1").resolve(lost));
    user.run("CHECKPOINT; CALL maintain(); CALL delete_orphaned_files()");
    assertThat(kept).allMatch(Files::exists);
    assertThat(leftover).doesNotExist();
  }

  @Test
  void unknownFilesOfDuckDbsNamingAreTakenOnlyFromAClaimedPath() throws IOException {
    user.run("CALL add_data_files('t', '%s')".formatted(write(data.resolve(DUCKDB_NAME))));
    Path unknown = write(data.resolve("main/t/" + DUCKDB_NAME.replace("019", "018")));
    assertThat(user.fails(ORPHANS)).hasMessageContainingAll(unknown.toString(), "claim_data_path");
    assertThat(user.run("CALL claim_data_path()").row(ORPHANS)).isEqualTo(unknown.toString());
  }

  @Test
  void aLakeInsideATablesDirectoryKeepsItsFiles() throws IOException {
    Path inner = data.resolve("main/t/inner");
    user.run(
        """
        ATTACH 'ducklake:sqlite:%s/inner.db' AS nested (DATA_PATH '%s');
        CREATE TABLE nested.t AS FROM range(100) r(i); CHECKPOINT nested;
        CALL nested.add_data_files('t', '%s')
        """
            .formatted(directory, inner, write(inner.resolve("added.parquet"))));
    assertThat(user.rows(ORPHANS)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"CHECKPOINT", "CALL maintain()", "CALL expire_snapshots()"})
  void theSnapshotThatWasCurrentAtTheCutoffStays(String routine) {
    user.run(
        """
        UPDATE __ducklake_metadata_lake.ducklake_snapshot SET snapshot_time = snapshot_time - INTERVAL 90 DAYS;
        CALL set_option('expire_older_than', '30 days');
        DELETE FROM t;
        """
            + routine);
    assertThat(user.row("SELECT min(snapshot_id) FROM snapshots()")).isEqualTo("1");
    assertThat(user.row("SELECT sum(i) FROM t AT (VERSION => 1)")).isEqualTo("4950");
    assertThat(user.rows("FROM advice()")).noneMatch(row -> row.contains("old_snapshots"));
    assertThat(user.rows("CALL expire_snapshots(older_than => now() - INTERVAL 30 DAYS)"))
        .hasSize(1);
  }

  private Path write(Path file) throws IOException {
    Files.createDirectories(file.getParent());
    user.run("COPY (SELECT 1::BIGINT AS i) TO '%s'".formatted(file));
    return file;
  }
}
