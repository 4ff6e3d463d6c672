package dev.pintail.sql.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.model.RowSet;
import dev.pintail.storage.LocalFile;
import dev.pintail.testkit.TestCatalog;
import dev.pintail.testkit.TestS3;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("slow")
class CopyLakeTest extends OnOneCatalog {

  @ParameterizedTest
  @CsvSource({"SQLITE, POSTGRES, true", "POSTGRES, DUCKDB, false", "DUCKDB, SQLITE, false"})
  void everySnapshotSurvivesTheOriginal(TestCatalog from, TestCatalog to, boolean throughS3)
      throws IOException {
    Path home = Files.createDirectory(directory.resolve("home"));
    run(TestS3.createSecretSql(TestS3.shared().port()));
    run(
        "ATTACH 'ducklake:%s' AS one (DATA_PATH '%s'); USE one"
            .formatted(from.newLocation(home), home.resolve("zone=eu")));
    run(
        """
        CREATE TABLE t (k INT, s VARCHAR, b BLOB, d DECIMAL(9, 2), z TIMESTAMPTZ, f DOUBLE, l INT[], u UUID, y BOOLEAN, i INTERVAL);
        INSERT INTO t VALUES (1, 'it''s 鸭', '\\x00\\xFF', 1.5, '2026-01-01 00:00:00.5+02', 'nan', [1, NULL], uuid(), true, '1 us');
        INSERT INTO t (k, s) SELECT range, chr(0) FROM range(2, 40); UPDATE t SET k = 0 WHERE k = 1;
        DELETE FROM t WHERE k > 20; DELETE FROM t WHERE k = 5; ALTER TABLE t ADD x INT DEFAULT 3; INSERT INTO t (k) VALUES (50);
        CREATE TABLE boxes (k INT, box STRUCT(a VARCHAR)); INSERT INTO boxes VALUES (1, {a: 'x''\\y'}), (2, NULL);
        UPDATE boxes SET k = 3 WHERE k = 2; CREATE TABLE added (k BIGINT, zone VARCHAR);
        COPY (FROM range(3) r(k)) TO '{home}/zone=eu/main/added/in.parquet'; COPY (FROM range(2) r(k)) TO '{home}/zone=eu/out.parquet';
        CALL add_data_files('added', '{home}/zone=eu/**/[io][nu]*.parquet');
        CREATE MACRO minus(a, b) AS a - b; CREATE VIEW v AS SELECT minus(k, 1) FROM t; DROP TABLE boxes
        """
            .replace("{home}", home.toString()));
    List<String> contents = contents("one");

    String target = to.newLocation(Files.createDirectory(directory.resolve("target")));
    String path = throughS3 ? TestS3.shared().newBucket() : directory.resolve("copied").toString();
    expect(
        "SELECT snapshot_id, snapshots FROM copy('%s', data_path => '%s')".formatted(target, path),
        "16|17");
    run("USE lake; DETACH one; ATTACH 'ducklake:%s' AS two; USE two".formatted(target));
    LocalFile.deleteScratch(home);
    assertThat(contents("two")).isEqualTo(contents);
    expect("FROM verify()");

    run("INSERT INTO t (k) FROM range(20); CALL restore_table('boxes', version => 15)");
    run(
        "CALL copy('sqlite:%s/back.db'); ATTACH 'ducklake:sqlite:%1$s/back.db' AS three"
            .formatted(directory));
    contents = contents("two");
    run("CALL expire_snapshots(older_than => now()); CALL cleanup_old_files(cleanup_all => true)");
    expect("SELECT count(*), count(DISTINCT rowid) FROM t", "40|40");
    assertThat(contents("three")).isEqualTo(contents);
  }

  @Test
  void theCatalogMayLieInItsDataPath() throws IOException {
    run("CREATE TABLE t AS FROM range(20) r(k)");
    Path backup = Files.createDirectory(directory.resolve("backup"));
    expect(
        "SELECT files FROM copy('sqlite:%s/lake.db', data_path => '%1$s')".formatted(backup), "1");
  }

  @Test
  void aLakeOfFormat11StaysOne() {
    run("CREATE TABLE t AS SELECT 1 AS k; INSERT INTO t FROM range(20); USE memory; DETACH lake");
    new CatalogEditor(catalog(), location).migrate(List.of("ducklake_inlined_data_1_1"));
    run(attach("lake", ""));
    run(
        "CALL lake.copy(%s); ATTACH 'ducklake:%s' AS two"
            .formatted(file("c.ducklake"), directory.resolve("c.ducklake")));
    expect("SELECT value FROM two.options() WHERE option_name = 'version'", "1.1");
    run("INSERT INTO two.t VALUES (2)");
    expect("SELECT count(*) FROM two.t", "22");
  }

  @Test
  void filesThatCleanupDeletesMeanwhileAreFollowed() {
    run("CREATE TABLE t AS FROM range(20) r(k); INSERT INTO t FROM range(20, 40)");
    AtomicBoolean first = new AtomicBoolean(true);
    Object turn = new Object();
    RowSet copy =
        copyWhile(
            () -> {
              synchronized (turn) {
                if (first.getAndSet(false)) {
                  run(
                      "INSERT INTO t VALUES (40); CALL merge_adjacent_files(); CALL"
                          + " cleanup_old_files(cleanup_all => true)");
                }
              }
            });
    assertThat(copy.rows().get(0).get(2)).isEqualTo(4L);
    assertThat(directory.resolve("c.db.files/main/t").toFile().list()).hasSize(1);
    run("ATTACH 'ducklake:sqlite:%s/c.db' AS two".formatted(directory));
    assertThat(history("two.t", 1)).isEqualTo(history("t", 1));
  }

  @Test
  void aCopyThatFailsLeavesNothing() throws IOException {
    run("CREATE TABLE t AS FROM range(20) r(k); INSERT INTO t FROM range(20, 40)");
    AtomicInteger calls = new AtomicInteger();
    assertThatThrownBy(
            () ->
                copyWhile(
                    () -> {
                      // After both files, and before the catalog.
                      if (calls.incrementAndGet() == 3) {
                        throw new LakeException(ErrorCode.CANCELLED, "Stopped.");
                      }
                    }))
        .hasMessage("Stopped.");
    assertThat(copied()).isEmpty();

    Files.delete(data.resolve(files().get(0)));
    refused("CALL copy('sqlite:%s/c.db')".formatted(directory), "58000", "is missing");
    assertThat(copied()).isEmpty();
  }

  @Test
  void aTargetInUseIsRefusedAndLeftAlone() throws IOException {
    run("CREATE TABLE t AS FROM range(20) r(k)");
    String copy = "CALL copy('sqlite:%s/c.db', data_path => %%s)".formatted(directory);
    Path busy = Files.createDirectory(directory.resolve("busy"));
    Files.writeString(busy.resolve("notes.txt"), "mine");
    refused("CALL copy('%s')".formatted(location), "42710", "already holds a lake");
    refused(copy.formatted(file("busy")), "42710", "notes.txt");
    refused("CALL copy(':memory:', data_path => %s)".formatted(file("free")), "22023", "memory");
    refused(copy.formatted(file("data/inside")), "22023", "overlaps");
    refused(copy.formatted(file(".")), "22023", "overlaps");
    assertThat(busy.toFile().list()).containsExactly("notes.txt");

    // What a killed copy leaves in the default data path, whose name starts as the catalog's does.
    Path left = Files.createDirectory(directory.resolve("killed.db.files"));
    Files.writeString(left.resolve(".pintail-copy-1"), "");
    refused("CALL copy('sqlite:%s/killed.db')".formatted(directory), "42710", "another copy");
    assertThat(copied()).isEmpty();
    refused(
        "CALL copy('%s')".formatted(TestCatalog.POSTGRES.newLocation(directory)),
        "22023",
        "DATA_PATH");
  }

  private RowSet copyWhile(Runnable meanwhile) {
    return new Meddling("checkCancelled", meanwhile)
        .call(location, "copy", Map.of("location", "sqlite:" + directory.resolve("c.db")));
  }

  private List<Path> copied() throws IOException {
    try (Stream<Path> all = Files.walk(directory)) {
      return all.filter(Files::isRegularFile)
          .filter(file -> file.toString().contains("c.db"))
          .toList();
    }
  }

  private List<String> contents(String lake) {
    List<String> all =
        new ArrayList<>(rows("SELECT COLUMNS(*)::VARCHAR FROM %s.log()".formatted(lake)));
    for (String query :
        List.of(
            "SELECT * FROM %s.table_changes('t', 1, 16)",
            "SELECT rowid, * FROM %s.t AT (VERSION => 4)",
            "SELECT rowid, * FROM %s.t",
            "SELECT * FROM %s.table_changes('boxes', 9, 15)",
            "SELECT rowid, * FROM %s.boxes AT (VERSION => 15)",
            "SELECT rowid, * FROM %s.added",
            "FROM %s.v")) {
      all.addAll(
          rows(
              "SELECT COLUMNS(*)::VARCHAR FROM (%s) ORDER BY ALL"
                  .formatted(query.formatted(lake))));
    }
    return all;
  }
}
