package dev.pintail.sql.contract;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HealthTest extends OnOneCatalog {
  private static final String KINDS = "SELECT table_name, kind FROM advice()";

  @Test
  void figuresAgreeWithTheFiles() throws IOException {
    run(
        """
        CREATE TABLE t (k INT, p INT); ALTER TABLE t SET PARTITIONED BY (p); INSERT INTO t SELECT range, range // 40 FROM range(120);
        DELETE FROM t WHERE k < 55; DELETE FROM t WHERE k >= 115; INSERT INTO t VALUES (1, 1), (2, 2);
        CREATE TABLE gone AS FROM range(20); DROP TABLE gone
        """);
    expect(
        """
        SELECT table_name, dropped, row_count, inlined_rows, deleted_rows, deleted_share, data_files, delete_files, history_files,
          file_sizes[1].files, list_sort(list_transform(partitions, lambda p: p.name))::VARCHAR FROM health()
        """,
        "t|false|62|2|20|0.25|2|1|1|2|['p=1', 'p=2']",
        "gone|true|0|0|0|0.0|0|0|1|0|[]");
    long bytes = 0;
    for (Path file : files()) {
      bytes += Files.size(data.resolve(file));
    }
    expect(
        "SELECT sum(data_bytes + delete_bytes + history_bytes) FROM health()",
        Long.toString(bytes));
  }

  @Test
  void maintainDoesTheRoutineAndKeepsHistory() {
    run(
        "CREATE TABLE small (k INT); CREATE TABLE holes AS FROM range(100) r(k); DELETE FROM holes"
            + " WHERE k < 50");
    run("INSERT INTO small FROM range(20);".repeat(5) + "DELETE FROM small WHERE rowid % 20 = 0");
    run(
        "CREATE TABLE chatty (k INT); CALL set_option('data_inlining_row_limit', 5000, table_name"
            + " => 'chatty'); INSERT INTO chatty FROM range(1000)");
    expect(
        KINDS,
        "small|small_files",
        "holes|heavy_deletes",
        "chatty|inlined_rows",
        "null|no_retention");
    long snapshot = snapshot();
    List<Path> files = files();
    List<List<String>> past = history("small", 1);

    expect(
        "SELECT step, table_name, files_after FROM maintain(dry_run => true)",
        "flush|main.chatty|null",
        "rewrite|main.holes|null",
        "rewrite|main.small|null",
        "merge|main.small|null",
        "total|null|null");
    assertThat(snapshot()).isEqualTo(snapshot);
    assertThat(files()).isEqualTo(files);

    expect(
        "SELECT step, table_name, files_before, files_after FROM maintain()",
        "flush|main.chatty|0|1",
        "rewrite|main.holes|2|1",
        "rewrite|main.small|5|1",
        "total|null|7|3");
    expect(KINDS, "null|no_retention");
    assertThat(history("small", 1).subList(0, past.size())).isEqualTo(past);
    expect("FROM changes('small', after => %d)".formatted(snapshot));
    expect("SELECT step, detail FROM maintain()", "total|nothing to do");

    run(
        "CALL set_option('expire_older_than', '0 seconds'); CALL set_option('delete_older_than', '0"
            + " seconds')");
    expect(KINDS, "null|old_snapshots");
    expect(
        "SELECT step, files_before, files_after FROM maintain()",
        "expire|10|3",
        "cleanup|10|3",
        "total|3|3");
    expect(KINDS);
    expect("SELECT count(*) FROM snapshots()", "1");
    expect(
        "SELECT (SELECT count(*) FROM small), (SELECT count(*) FROM holes), (SELECT count(*) FROM"
            + " chatty)",
        "95|50|1000");
  }

  @Test
  void eachFixMendsItsFinding() {
    String odd = "\"it's\".\"a \"\"b\"";
    run("CREATE SCHEMA \"it's\"; CREATE TABLE %s (k INT)".formatted(odd));
    run("INSERT INTO %s FROM range(20);".formatted(odd).repeat(5));
    run(
        """
        CALL set_option('auto_compact', false, schema => 'it''s');
        CREATE TABLE fine (d DATE); ALTER TABLE fine SET PARTITIONED BY (year(d), month(d));
        INSERT INTO fine SELECT DATE '2025-01-01' + range::INT FROM range(500)
        """);
    expect(
        "SELECT kind, routine FROM advice()",
        "small_files|false",
        "fine_partitions|false",
        "no_retention|false");
    expect("SELECT detail FROM maintain()", "nothing to do");
    List<String> contents = rows("SELECT rowid, d FROM fine ORDER BY d");
    long snapshot = snapshot();

    rows("SELECT fix FROM advice()").forEach(this::run);
    expect(KINDS);
    expect(
        "SELECT data_files, partitioned_by, len(partitions) FROM health()",
        "1|null|0",
        "2|year(d)|2");
    assertThat(rows("SELECT rowid, d FROM fine ORDER BY d")).isEqualTo(contents);
    expect("FROM changes('fine', after => %d)".formatted(snapshot));
  }

  @Test
  void aStepCarriesAWritersDeletesOver() {
    run("CREATE TABLE t (k INT);" + "INSERT INTO t FROM range(20);".repeat(5));
    AtomicInteger jobs = new AtomicInteger();
    new Meddling(
            "run",
            () -> {
              if (jobs.getAndIncrement() == 0) {
                run("DELETE FROM t WHERE rowid = 3");
              }
            })
        .call(location, "maintain", Map.of());
    expect("SELECT count(*), count(DISTINCT filename) FROM t", "99|1");
    expect("FROM verify()");
  }

  @Test
  void aStepThatMeetsAnotherCompactionIsPlannedAgain() {
    run("CREATE TABLE t (k INT);" + "INSERT INTO t FROM range(20);".repeat(5));
    AtomicInteger jobs = new AtomicInteger();
    Runnable rival =
        () -> {
          if (jobs.getAndIncrement() == 0) {
            run("CALL merge_adjacent_files();" + "INSERT INTO t FROM range(20);".repeat(5));
          }
        };
    new Meddling("run", rival).call(location, "maintain", Map.of());
    expect("SELECT count(*), count(DISTINCT filename) FROM t", "200|1");
    expect("FROM verify()");
  }

  @ParameterizedTest
  @ValueSource(strings = {"maintain", "checkpoint"})
  void aBusyTableIsMaintainedToo(String procedure) {
    run(
        "CREATE TABLE a (k INT); CREATE TABLE b (k INT); CALL set_option('expire_older_than', '1"
            + " ms');"
            + "INSERT INTO a FROM range(20); INSERT INTO b FROM range(20);".repeat(8));
    AtomicInteger jobs = new AtomicInteger();
    Meddling writer =
        new Meddling(
            "run", () -> run("DELETE FROM a WHERE rowid = " + 20 * jobs.getAndIncrement()));
    writer.call(location, procedure, Map.of());
    expect(
        "SELECT table_name, data_files, row_count FROM health()",
        "a|1|" + (160 - jobs.get()),
        "b|1|160");
    expect("FROM snapshots() WHERE snapshot_id < 10");
  }

  @Test
  void aDamagedTableDoesNotStopTheOthers() throws IOException {
    run(
        "CREATE TABLE a (k INT); CREATE TABLE b (k INT);"
            + "INSERT INTO a FROM range(20); INSERT INTO b FROM range(20);".repeat(5));
    Files.delete(data.resolve(files().get(0)));
    client.fails("CALL maintain()", "58030", "main.a", "does not exist");
    expect("SELECT table_name, data_files FROM health()", "a|5", "b|1");
    run("BEGIN");
    refused("CALL maintain()", "25000", "BEGIN");
  }

  @Test
  void verifyFindsEachDamagedFile() throws IOException {
    for (String table : List.of("a", "b", "c", "d", "e", "sound")) {
      run("CREATE TABLE %s AS FROM range(20) r(k)".formatted(table));
    }
    run("DROP TABLE a; DELETE FROM e WHERE k < 12");
    expect("FROM verify()");
    List<Path> files = files().stream().map(data::resolve).toList();
    Files.delete(files.get(0));
    Files.write(files.get(1), new byte[7]);
    Files.write(files.get(2), new byte[(int) Files.size(files.get(2))]);
    run("UPDATE %s SET record_count = 19 WHERE table_id = 4".formatted(metadata("data_file")));
    run("UPDATE %s SET delete_count = 11".formatted(metadata("delete_file")));
    assertThat(rows("SELECT table_name, problem FROM verify()"))
        .satisfiesExactly(
            problem -> assertThat(problem).isEqualTo("main.a|The file is missing."),
            problem -> assertThat(problem).startsWith("main.b|The file has 7 bytes"),
            problem -> assertThat(problem).startsWith("main.c|The file is damaged"),
            problem ->
                assertThat(problem)
                    .isEqualTo("main.d|The file has 20 rows, but the catalog says 19."),
            problem ->
                assertThat(problem)
                    .isEqualTo("main.e|The file has 12 deleted rows, but the catalog says 11."));
  }

  @Test
  void verifyFindsEachBrokenInvariant() {
    run(
        """
        CREATE TABLE t AS FROM range(40) r(k); CREATE TABLE u AS FROM range(40) r(k); CREATE TABLE v (k INT);
        DELETE FROM t WHERE k < 20; DELETE FROM u WHERE k < 20; DELETE FROM u WHERE k = 30
        """);
    new CatalogEditor(catalog(), location)
        .run(
            """
            DELETE FROM ducklake_snapshot_changes WHERE snapshot_id = 1;
            UPDATE ducklake_snapshot SET next_file_id = 1, next_catalog_id = 1 WHERE snapshot_id = 6;
            UPDATE ducklake_data_file SET end_snapshot = 9, mapping_id = 7, partition_id = 8 WHERE table_id = 1;
            UPDATE ducklake_table SET table_name = 'u' WHERE table_id = 1;
            UPDATE ducklake_table SET schema_id = 5 WHERE table_id = 3;
            UPDATE ducklake_column SET table_id = 2 WHERE table_id = 3;
            UPDATE ducklake_table_stats SET next_row_id = 3;
            UPDATE ducklake_inlined_delete_2 SET row_id = 3;
            INSERT INTO ducklake_delete_file SELECT 50, table_id, begin_snapshot, NULL, data_file_id, path, path_is_relative, format,
              delete_count, file_size_bytes, footer_size, NULL, NULL FROM ducklake_delete_file WHERE table_id = 1;
            INSERT INTO ducklake_files_scheduled_for_deletion
              SELECT 60, 'main/u/' || path, 1, '2020-01-01 00:00:00+00' FROM ducklake_data_file WHERE table_id = 2;
            DROP TABLE ducklake_inlined_data_3_3
            """);
    assertThat(String.join("\n", rows("SELECT problem FROM verify()")))
        .contains(
            "Snapshot 1 has no row",
            "Snapshot 6 has a lower counter",
            "File 50 has an id",
            "Object 2 has an id",
            "not possible",
            "name mapping 7",
            "partitioning 8",
            "2 tables or views of one schema are named \"u\"",
            "in schema 5",
            "has no columns",
            "Column 1 has 2 current definitions",
            "row ids that the next insert",
            "that the catalog deletes too",
            "reads its rows twice",
            "has the file twice",
            "scheduled for deletion",
            "ducklake_inlined_data_3_3 is missing");
  }
}
