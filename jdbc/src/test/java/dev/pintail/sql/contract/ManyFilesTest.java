package dev.pintail.sql.contract;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** Shortcuts that must not change an answer. */
class ManyFilesTest extends OnOneCatalog {
  @Test
  void blocksOfFilesAreSkippedOnlyOnProof() throws IOException {
    run(
        """
        CREATE TABLE memory.plain AS SELECT i AS id, i // 2 AS part,
          CASE i WHEN 70 THEN 'NaN' WHEN 300 THEN NULL WHEN 301 THEN NULL ELSE i::DOUBLE END AS depth
        FROM range(600) r(i);
        CREATE TABLE soundings AS FROM memory.plain LIMIT 0;
        ALTER TABLE soundings SET PARTITIONED BY (part);
        INSERT INTO soundings FROM memory.plain WHERE id < 400;
        FROM soundings WHERE id = 1 AND depth = 1;
        INSERT INTO soundings FROM memory.plain WHERE id >= 400;
        """);
    for (String condition :
        new String[] {
          "id = 255",
          "id = 256",
          "id = 599",
          "depth > 590",
          "depth IS NULL",
          "id < 3 OR id > 597",
          "id IN (1, 90, 257, 400, 511, 512, 9999)",
          "id NOT IN (1, 2, 3, 4, 5, 6) AND id < 9"
        }) {
      assertThat(rows("FROM soundings WHERE " + condition))
          .as(condition)
          .isNotEmpty()
          .containsExactlyInAnyOrderElementsOf(rows("FROM memory.plain WHERE " + condition));
    }
    run("DROP TABLE memory.plain");

    Files.delete(Path.of(rows("SELECT filename FROM soundings WHERE id = 100").get(0)));
    expect("SELECT sum(id) FROM soundings WHERE id IN (1, 90, 257, 400, 511, 512)", "1771");
    client.fails("FROM soundings WHERE id IN (1, 90, 100, 400, 511, 512)", "58030", "part=50");
  }

  @Test
  void eachOfManyFilesKeepsItsOwnRowIdsSnapshotAndName() {
    run(
        """
        CREATE TABLE soundings (id BIGINT, part BIGINT);
        ALTER TABLE soundings SET PARTITIONED BY (part);
        INSERT INTO soundings SELECT i, 1000 + i // 2 FROM range(600) r(i);
        INSERT INTO soundings SELECT i, 1000 + i // 2 FROM range(600, 1200) r(i);
        """);
    expect(
        """
        SELECT count(DISTINCT rowid) FROM soundings
        WHERE rowid // 2 = id // 2 AND snapshot_id = 3 + id // 600 AND contains(filename, '/part=' || part || '/')
        """,
        "1200");
  }

  @Test
  void groupsOfASmallTableComeInTheOrderOfItsRows() {
    run(
        """
        CREATE TABLE soundings (id BIGINT, part BIGINT);
        ALTER TABLE soundings SET PARTITIONED BY (part);
        INSERT INTO soundings SELECT i, 10 + i // 1000 FROM range(20000) r(i);
        INSERT INTO soundings VALUES (0, 30);
        """);
    assertThat(rows("SELECT 'p' || part // 10 FROM soundings GROUP BY ALL"))
        .containsExactly("p1", "p2", "p3");
  }

  @Test
  void bareCountAgreesWithAScanAtEverySnapshot() {
    run(
        """
        CREATE TABLE soundings AS SELECT i AS id FROM range(100) r(i);
        DELETE FROM soundings WHERE id < 20;
        DELETE FROM soundings WHERE id = 50;
        INSERT INTO soundings VALUES (1000);
        INSERT INTO soundings VALUES (1001);
        DELETE FROM soundings WHERE id > 80 AND id <> 1001;
        CALL ducklake_flush_inlined_data('lake');
        """);
    String[] counts = {"100", "80", "79", "80", "81", "61", "61"};
    for (int version = 1; version <= counts.length; version++) {
      expect(
          "SELECT count(*) FROM soundings AT (VERSION => %d)".formatted(version),
          counts[version - 1]);
    }
    run("BEGIN; DELETE FROM soundings WHERE id < 30; INSERT INTO soundings FROM range(15)");
    expect("SELECT count(*) FROM soundings", "66");
    expect("SELECT count(*) FILTER (id = 1001) FROM soundings", "1");
    expect("SELECT count(*) FROM soundings USING SAMPLE 5 ROWS", "5");
    assertThat(client.labels("SELECT count(*) FROM soundings")).containsExactly("count_star()");
  }
}
