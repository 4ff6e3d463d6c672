package dev.pintail.sql.contract;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Format 1.1, in lakes that were written as 1.0 and then altered as its description says. */
class FormatVersionTest extends OnEveryCatalog {
  @Test
  void migratedLakeIsReadWrittenAndMaintained() {
    run(
        "CREATE TABLE moths AS SELECT range AS n, 'a' AS wing FROM range(20); INSERT INTO moths"
            + " VALUES (20, 'b'), (21, 'b'); DELETE FROM moths WHERE n IN (0, 21)");
    migrate("UPDATE ducklake_table_column_stats SET min_is_exact = true, max_is_exact = true");
    expect("SELECT count(*), max(n) FROM moths", "20|20");
    run(
        "INSERT INTO moths SELECT range, repeat('z', 400) FROM range(30, 50); UPDATE moths SET wing"
            + " = 'c' WHERE n = 20; DELETE FROM moths WHERE n BETWEEN 1 AND 15");
    expect(
        "SELECT max_is_exact IS TRUE FROM %s WHERE column_id = 2"
            .formatted(metadata("table_column_stats")),
        "false");
    run("CREATE SCHEMA night; CREATE TABLE night.traps AS SELECT 5 AS row_id");
    assertThat(files()).noneMatch(file -> file.startsWith("night"));
    refused("ALTER TABLE moths ADD _DuckLake_note INT", "42000", "_DuckLake_note");
    run("CALL set_option('expire_older_than', '0 seconds'); CHECKPOINT");
    reopen();
    expect("SELECT count(*), min(wing), row_id FROM moths, night.traps GROUP BY ALL", "25|a|5");
    expect("SELECT value FROM options() WHERE option_name = 'version'", "1.1");
  }

  @Test
  void droppedViewEndsTheCommentsOnItsColumns() {
    run("CREATE VIEW lamps AS SELECT 1 AS watts");
    migrate("INSERT INTO ducklake_view_column_tag VALUES (1, 'watts', 1, NULL, 'comment', 'dim')");
    run("ALTER VIEW lamps RENAME TO bulbs; DROP VIEW bulbs");
    expect("SELECT end_snapshot FROM " + metadata("view_column_tag"), "3");
    run("CALL ducklake_expire_snapshots('lake', versions => [1, 2])");
    expect("FROM " + metadata("view_column_tag"));
  }

  @Test
  void unknownCatalogColumnStopsWritesButNotReads() {
    run("CREATE TABLE moths AS SELECT 1 AS n");
    migrate("ALTER TABLE ducklake_data_file ADD COLUMN branch_id BIGINT");
    expect("FROM moths", "1");
    refused("INSERT INTO moths FROM range(20)", "0A000", "ducklake_data_file", "branch_id");
    refused("CALL ducklake_expire_snapshots('lake', versions => [0])", "0A000", "branch_id");
  }

  @Test
  void nullTypedColumnIsReadAndPromoted() {
    run(
        "CREATE TABLE moths AS SELECT range AS n, NULL::INT AS blank FROM range(20); INSERT INTO"
            + " moths VALUES (20, NULL)");
    migrate("UPDATE ducklake_column SET column_type = 'null' WHERE column_name = 'blank'");
    expect("SELECT count(*), count(blank) FROM moths WHERE blank IS NULL", "21|0");
    run("INSERT INTO moths (n) FROM range(20)");
    refused("INSERT INTO moths VALUES (1, 2)", "22000");
    run(
        "ALTER TABLE moths ALTER blank TYPE VARCHAR; INSERT INTO moths VALUES (21, 'spot');"
            + " CHECKPOINT");
    expect("SELECT count(*), max(blank) FROM moths", "42|spot");
  }

  @Test
  void zonedNanosecondsNeedTheNewerFormat() {
    String create = "CREATE TABLE flashes (seen TIMESTAMPTZ_NS)";
    refused(create, "0A000", "seen");
    migrate("SELECT 1");
    run(
        create
            + "; INSERT INTO flashes VALUES ('2030-01-01 02:00:00.123456789+02'); CALL"
            + " ducklake_flush_inlined_data('lake'); INSERT INTO flashes VALUES ('1969-12-31"
            + " 23:59:59.999999999+00')");
    reopen();
    expect(
        "SELECT seen::VARCHAR FROM flashes",
        "2030-01-01 00:00:00.123456789+00",
        "1969-12-31 23:59:59.999999999+00");
    expect("SELECT count(*) FROM flashes WHERE seen > '2030-01-01 00:00:00.123456788+00'", "1");
  }

  @Test
  void epochTransformsCountFrom1970InUtc() {
    run("CREATE TABLE flashes (seen TIMESTAMPTZ)");
    String partition =
        "ALTER TABLE flashes SET PARTITIONED BY (epoch_year(seen), epoch_month(seen),"
            + " epoch_day(seen), epoch_hour(seen))";
    refused(partition, "0A000", "epoch_year", "format 1.0");
    migrate("SELECT 1");
    turnOffInlining();
    run(
        partition
            + "; SET TimeZone = 'Asia/Tokyo'; INSERT INTO flashes VALUES ('1969-12-31"
            + " 23:30:00+00'), ('1971-02-01 20:00:00+00')");
    expect(
        "SELECT list(partition_value ORDER BY partition_key_index) FROM %s GROUP BY data_file_id"
            .formatted(metadata("file_partition_value")),
        "[-1, -1, -1, -1]",
        "[1, 13, 396, 9524]");
    expect("SELECT count(*) FROM flashes WHERE seen = '1969-12-31 23:30:00+00'", "1");
  }

  @Test
  void puffinContainerDatesEachDelete() throws IOException {
    turnOffInlining();
    run(
        "CREATE TABLE moths AS SELECT range AS n FROM range(4); DELETE FROM moths WHERE n = 1;"
            + " DELETE FROM moths WHERE n = 3");
    byte[] container = new PuffinFile().deletedBy(2, 1).deletedBy(3, 1, 3).finish();
    Files.write(data.resolve("main/moths/vectors.puffin"), container);
    migrate(
        "UPDATE ducklake_delete_file SET path = 'vectors.puffin', format = 'puffin',"
            + " file_size_bytes = "
            + container.length);
    run("DELETE FROM moths WHERE n = 0");
    assertThat(history("moths", 1))
        .containsExactly(
            List.of("0", "1", "2", "3"), List.of("0", "2", "3"), List.of("0", "2"), List.of("2"));
    expect("SELECT snapshot_id, n FROM table_changes('moths', 2, 4)", "2|1", "3|3", "4|0");
  }

  @Test
  void tableWithAnUnknownFeatureIsRefusedWhileTheRestWorks() {
    run(
        """
        BEGIN; CREATE SCHEMA wood; CREATE SCHEMA glade;
        CREATE TABLE glade.nested AS FROM range(20);
        CREATE TABLE typed AS SELECT range AS odd FROM range(20);
        CREATE TABLE split (n INT); ALTER TABLE split SET PARTITIONED BY (n); INSERT INTO split VALUES (1);
        CREATE TABLE plain AS SELECT 1 AS n; COMMIT
        """);
    migrate(
        """
        UPDATE ducklake_schema SET parent_schema_id = (SELECT schema_id FROM ducklake_schema WHERE schema_name = 'wood') WHERE schema_name = 'glade';
        UPDATE ducklake_column SET column_type = 'quaternion' WHERE column_name = 'odd';
        UPDATE ducklake_partition_column SET transform = 'fortnight'
        """);
    refused("FROM lake.wood.glade.nested", "0A000", "nested schema");
    refused("FROM typed", "0A000", "typed", "quaternion");
    refused("INSERT INTO split VALUES (2)", "0A000", "split", "fortnight");
    refused("DROP SCHEMA wood CASCADE", "0A000", "wood");
    List<Path> files = files();
    run(
        "INSERT INTO plain VALUES (2); CHECKPOINT; CALL ducklake_delete_orphaned_files('lake',"
            + " cleanup_all => true)");
    expect("FROM plain", "1", "2");
    expect("SHOW TABLES", "plain", "split", "typed");
    expect("SELECT column_name FROM information_schema.columns WHERE table_name = 'plain'", "n");
    assertThat(files()).containsAll(files);
  }

  @Test
  void otherVersionsAreRefusedWithTheWayToUpgrade() {
    run("USE memory; DETACH lake");
    for (String version : List.of("0.3", "1.1-dev1", "2.0")) {
      new CatalogEditor(catalog, location)
          .run(
              "UPDATE ducklake_metadata SET \"value\" = '%s' WHERE \"key\" = 'version'"
                  .formatted(version));
      client.fails(
          attach("lake", "AUTOMATIC_MIGRATION true"),
          "0A000",
          version,
          "in DuckDB with AUTOMATIC_MIGRATION");
    }
  }

  /** Turns the lake into one of format 1.1, with further changes to its catalog. */
  private void migrate(String changes) {
    List<String> inlinedTables = rows("SELECT table_name FROM " + metadata("inlined_data_tables"));
    run("USE memory; DETACH lake");
    CatalogEditor editor = new CatalogEditor(catalog, location);
    editor.migrate(inlinedTables);
    editor.run(changes);
    run(attach("lake", "") + "; USE lake");
  }
}
