package dev.pintail.sql.contract;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** Partitioning, sorting and the skipping of files. */
class LayoutTest extends OnEveryCatalog {
  @Test
  void eachPartitionHasItsDirectoryAndOthersAreNotOpened() throws IOException {
    turnOffInlining();
    run(
        """
        CREATE TABLE rain (town VARCHAR, day DATE);
        ALTER TABLE rain SET PARTITIONED BY (town, year(day));
        INSERT INTO rain VALUES ('Ayr', '2029-05-01'), ('Ayr', '2030-05-01'), ('Rye', '2030-06-01');
        ALTER TABLE rain RESET PARTITIONED BY;
        INSERT INTO rain VALUES ('Ayr', '2031-01-01')
        """);
    assertThat(files())
        .map(file -> file.getParent().toString())
        .containsExactlyInAnyOrder(
            "main/rain",
            "main/rain/town=Ayr/year=2029",
            "main/rain/town=Ayr/year=2030",
            "main/rain/town=Rye/year=2030");
    removeFileOf("rain WHERE town = 'Rye'");
    expect("SELECT year(day) FROM rain WHERE town = 'Ayr'", "2029", "2030", "2031");
    expect("SELECT town FROM rain WHERE day < DATE '2030-01-01'", "Ayr");
    client.fails("SELECT max(town || day) FROM rain", "58030", "town=Rye");
  }

  @Test
  void statisticsAndBucketsRuleFilesOut() throws IOException {
    run(
        """
        CREATE TABLE seats AS SELECT range AS seat FROM range(100);
        INSERT INTO seats FROM range(100, 200);
        CREATE TABLE guests (guest INT);
        ALTER TABLE guests SET PARTITIONED BY (bucket(2, guest));
        INSERT INTO guests FROM range(100)
        """);
    removeFileOf("seats WHERE seat = 0");
    expect("SELECT count(*) FROM seats WHERE seat BETWEEN 150 AND 159", "10");
    assertThat(run("DELETE FROM seats WHERE seat IN (101, 199)")).isEqualTo(2);
    removeFileOf("guests WHERE (murmur3_32(guest) & 1) <> (murmur3_32(50) & 1)");
    expect("FROM guests WHERE guest = 50", "50");
  }

  @Test
  void sortedTableWritesItsFilesInOrder() {
    run(
        """
        CREATE TABLE laps (lap INT);
        ALTER TABLE laps SET SORTED BY (lap % 2, lap DESC NULLS FIRST);
        INSERT INTO laps FROM range(12)
        """);
    expect(
        "SELECT list(lap ORDER BY file_row_number) FROM laps",
        "[10, 8, 6, 4, 2, 0, 11, 9, 7, 5, 3, 1]");
    refused("ALTER TABLE laps SET SORTED BY (pace)", "42704", "pace");
  }

  /** A query that still works afterwards cannot have opened the file. */
  private void removeFileOf(String rows) throws IOException {
    Files.delete(Path.of(rows("SELECT DISTINCT filename FROM " + rows).get(0)));
  }
}
