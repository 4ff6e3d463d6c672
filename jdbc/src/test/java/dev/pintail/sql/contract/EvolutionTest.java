package dev.pintail.sql.contract;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class EvolutionTest extends OnEveryCatalog {
  @Test
  void columnsAreFollowedByIdAndNoFileIsRewritten() {
    run(
        """
        CREATE TABLE looms AS SELECT 1::SMALLINT AS id, 'wool' AS yarn, 5 AS width;
        CALL ducklake_flush_inlined_data('lake');
        INSERT INTO looms VALUES (2, 'silk', 6)
        """);
    List<Path> files = files();
    run(
        """
        ALTER TABLE looms RENAME yarn TO fibre;
        ALTER TABLE looms DROP COLUMN width;
        ALTER TABLE looms ADD COLUMN width VARCHAR DEFAULT 'wide';
        ALTER TABLE looms ALTER width SET DEFAULT 'narrow';
        ALTER TABLE looms ALTER id TYPE BIGINT USING id::BIGINT;
        INSERT INTO looms (id, fibre) VALUES (5000000000, 'flax')
        """);
    reopen();
    expect(
        "SELECT id, fibre, width FROM looms",
        "1|wool|wide",
        "2|silk|wide",
        "5000000000|flax|narrow");
    assertThat(files()).isEqualTo(files);
    refused("ALTER TABLE looms ALTER id TYPE INT", "42000", "id");
    refused("ALTER TABLE looms ALTER id TYPE HUGEINT USING id + 1", "0A000", "USING");
    refused("ALTER TABLE looms RENAME fibre TO WIDTH", "42710", "width");
  }

  @Test
  void fieldsInsideStructsListsAndMapsEvolveToo() {
    run(
        """
        CREATE TABLE hives (site STRUCT(x INT, y INT), frames STRUCT(capped BOOLEAN)[], yield MAP(INT, STRUCT(kg INT)));
        INSERT INTO hives VALUES ({x: 1, y: 2}, [{capped: true}], MAP {30: {kg: 4}});
        CALL ducklake_flush_inlined_data('lake');
        INSERT INTO hives VALUES (NULL, [NULL], MAP {31: {kg: 5}});
        ALTER TABLE hives DROP COLUMN site.y;
        ALTER TABLE hives RENAME frames.element.capped TO sealed;
        ALTER TABLE hives ADD COLUMN yield.value.jars INT DEFAULT 9;
        ALTER TABLE hives ALTER site TYPE STRUCT(x BIGINT, z INT)
        """);
    reopen();
    expect(
        "FROM hives",
        "{'x': 1, 'z': NULL}|[{'sealed': true}]|{30={'kg': 4, 'jars': 9}}",
        "null|[NULL]|{31={'kg': 5, 'jars': 9}}");
  }
}
