package dev.pintail.sql.contract;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class DefinitionTest extends OnEveryCatalog {
  @Test
  void schemasAndTablesAreCreatedRenamedAndDropped() {
    run(
        """
        CREATE SCHEMA coast; CREATE SCHEMA IF NOT EXISTS coast;
        CREATE TABLE coast.birds (ring INT CONSTRAINT ringed NOT NULL, kind VARCHAR DEFAULT 'gull');
        CREATE TABLE IF NOT EXISTS coast.birds (other INT);
        INSERT INTO coast.birds (ring) VALUES (7);
        ALTER TABLE coast.birds RENAME TO waders;
        CREATE OR REPLACE TABLE coast.waders AS SELECT ring + 1 AS ring, kind FROM coast.waders
        """);
    reopen();
    expect("FROM coast.waders", "8|gull");
    refused("FROM coast.birds", "42704", "birds");
    refused("CREATE TABLE coast.WADERS (a INT)", "42710", "already exists");
    refused("DROP SCHEMA coast", "2BP01", "coast", "CASCADE");
    run("DROP SCHEMA coast CASCADE; DROP TABLE IF EXISTS coast.waders");
    expect("SELECT schema_name FROM duckdb_schemas() WHERE database_name = 'lake'", "main");
  }

  @Test
  void everyTypeKeepsItsNameAndValueWithInliningOnAndOff() {
    String values =
        """
        SELECT true AS a, (-8)::TINYINT AS b, 300::SMALLINT AS c, 70000 AS d, 9000000000 AS e,
          255::UTINYINT AS f, 65535::USMALLINT AS g, 4294967295::UINTEGER AS h,
          18446744073709551615::UBIGINT AS i, -12345678901234567890123::HUGEINT AS j,
          0.1::FLOAT AS k, 'nan'::DOUBLE AS l, 12.340::DECIMAL(20, 3) AS m, DATE '1066-10-14' AS n,
          TIME '23:59:59.5' AS o, TIMESTAMP '2031-02-03 04:05:06.789' AS p,
          TIMESTAMP_NS '2031-02-03 04:05:06.123456789' AS q, TIMESTAMPTZ '2031-02-03 04:05:06+02' AS r,
          INTERVAL '1 month 2 days 3 seconds' AS s, 'naïve ''tern''' AS t, '\\x00\\xFF'::BLOB AS u,
          '{"k": 1}'::JSON AS v, '00000000-0000-4000-8000-00000000002a'::UUID AS w,
          [1, NULL] AS x, {'in': ['a,b']} AS y, MAP {'k': 1.5} AS z
        """;
    run("CREATE TABLE specimen AS %1$s WITH NO DATA; INSERT INTO specimen %1$s".formatted(values));
    turnOffInlining();
    run("INSERT INTO specimen " + values);
    reopen();

    String row = rows(values).get(0);
    expect("FROM specimen", row, row);
    assertThat(rows("SELECT column_type FROM (DESCRIBE specimen)"))
        .isEqualTo(rows("SELECT column_type FROM (DESCRIBE " + values + ")"));
  }

  @Test
  void notNullHoldsForInlinedRowsFilesAndUpdates() {
    run("CREATE TABLE nests (eggs INT NOT NULL); INSERT INTO nests VALUES (2)");
    refused("INSERT INTO nests VALUES (NULL)", "23000", "eggs");
    refused("INSERT INTO nests SELECT nullif(range, 40) FROM range(50)", "23000", "eggs");
    refused("UPDATE nests SET eggs = NULL", "23000", "eggs");
    run("ALTER TABLE nests ALTER eggs DROP NOT NULL; INSERT INTO nests VALUES (NULL)");
    refused("ALTER TABLE nests ALTER eggs SET NOT NULL", "23000", "eggs");
  }
}
