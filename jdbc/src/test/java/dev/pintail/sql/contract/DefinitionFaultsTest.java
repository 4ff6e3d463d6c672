package dev.pintail.sql.contract;

import org.junit.jupiter.api.Test;

/** Ways in which lakes have been known to go wrong after a change of definition. */
class DefinitionFaultsTest extends OnOneCatalog {
  @Test
  void columnAddedAndTableRenamedTogether() {
    run(
        "CREATE TABLE kilns AS SELECT 1 AS kiln; BEGIN; ALTER TABLE kilns ADD heat INT DEFAULT 900;"
            + " ALTER TABLE kilns RENAME TO ovens; COMMIT");
    reopen();
    expect("SELECT kiln, heat FROM ovens", "1|900");
    expect("SHOW TABLES", "ovens");
  }

  @Test
  void columnWidenedAndGivenADefaultTogether() {
    run(
        "CREATE TABLE kilns AS SELECT 1 AS heat; BEGIN; ALTER TABLE kilns ALTER heat TYPE BIGINT;"
            + " ALTER TABLE kilns ALTER heat SET DEFAULT 6000000000; COMMIT");
    reopen();
    run("INSERT INTO kilns DEFAULT VALUES");
    expect("FROM kilns", "1", "6000000000");
  }

  @Test
  void defaultThatSpellsNullIsText() {
    run(
        "CREATE TABLE people (id INT, surname VARCHAR DEFAULT 'NULL'); INSERT INTO people (id)"
            + " VALUES (1); ALTER TABLE people ADD town VARCHAR DEFAULT 'NULL'");
    reopen();
    run("INSERT INTO people (id) VALUES (2)");
    expect("SELECT length(surname), length(town) FROM people", "4|4", "4|4");
  }

  @Test
  void uncommittedTableKeepsItsSchemaFromBeingDropped() {
    run("CREATE SCHEMA shed; BEGIN; CREATE TABLE shed.tools (n INT)");
    client.fails("DROP SCHEMA shed", "2BP01", "shed");
  }

  @Test
  void filterFindsTheDefaultOfAnAddedColumn() {
    run(
        "CREATE TABLE pots AS FROM range(20); ALTER TABLE pots ADD glaze INT DEFAULT 3; INSERT INTO"
            + " pots SELECT range, 8 FROM range(30)");
    expect("SELECT count(*) FROM pots WHERE glaze = 3", "20");
    expect("SELECT count(*) FROM pots WHERE glaze IS NULL", "0");
  }

  @Test
  void filterSeesAWidenedFloatAsItsDouble() {
    turnOffInlining();
    run(
        "CREATE TABLE doses AS SELECT 0.1::FLOAT AS ml; INSERT INTO doses VALUES (0.9); ALTER TABLE"
            + " doses ALTER ml TYPE DOUBLE");
    // As a FLOAT, 0.1 is a little more than as a DOUBLE, and 0.9 a little less.
    expect("SELECT count(*) FROM doses WHERE ml > 0.1::DOUBLE AND ml < 0.9::DOUBLE", "2");
  }

  @Test
  void columnThatWasReadCanBeWidenedAndFiltered() {
    run("CREATE TABLE doses AS SELECT nullif(range, 0)::SMALLINT AS ml FROM range(20)");
    expect("SELECT sum(ml) FROM doses", "190");
    run("ALTER TABLE doses ALTER ml TYPE BIGINT");
    expect("SELECT count(*) FROM doses WHERE ml IS NOT NULL", "19");
  }

  @Test
  void rowsFlushedAfterAWideningAreStillFound() {
    run(
        "CREATE TABLE doses AS SELECT 2 AS ml; ALTER TABLE doses ALTER ml TYPE BIGINT; INSERT INTO"
            + " doses FROM range(70, 90); CALL ducklake_flush_inlined_data('lake')");
    expect("FROM doses WHERE ml < 10", "2");
    expect("SELECT min(ml) FROM doses", "2");
  }

  @Test
  void wideIntegerKeepsEveryDigit() {
    turnOffInlining();
    run("CREATE TABLE grains AS SELECT 98765432109876543210987654321098765431::HUGEINT AS n");
    run("INSERT INTO grains VALUES (170141183460469231731687303715884105727)");
    expect(
        "FROM grains",
        "98765432109876543210987654321098765431",
        "170141183460469231731687303715884105727");
  }
}
