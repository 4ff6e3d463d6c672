package dev.pintail.sql.contract;

import org.junit.jupiter.api.Test;

class ViewsAndMacrosTest extends OnEveryCatalog {
  @Test
  void viewsFollowTheirTablesUnderAnyNameOfTheLake() {
    run(
        """
        CREATE SCHEMA shop; CREATE TABLE shop.teas AS SELECT 'sencha' AS tea, 4 AS price;
        CREATE VIEW shop.menu (drink) AS FROM teas;
        CREATE VIEW dear AS FROM lake.shop.menu WHERE price > 5;
        CREATE RECURSIVE VIEW cups (n) AS SELECT 1 UNION ALL SELECT n + 1 FROM cups WHERE n < 2;
        ALTER VIEW dear RENAME TO costly;
        INSERT INTO shop.teas VALUES ('oolong', 6);
        USE memory; DETACH lake;
        """
            + attach("renamed", ""));
    expect("SELECT drink, n FROM renamed.costly, renamed.cups", "oolong|1", "oolong|2");
    client.fails("DROP TABLE renamed.costly", "42000", "a view");
  }

  @Test
  void macrosKeepTheirOverloadsAndDefaults() {
    run(
        """
        CREATE TABLE teas AS SELECT 4 AS price;
        CREATE MACRO taxed(x, rate := 2) AS x * rate;
        CREATE MACRO kind(x INT) AS 'number', (x VARCHAR) AS 'text';
        CREATE MACRO under(most) AS TABLE FROM teas WHERE price < most
        """);
    reopen();
    expect(
        "SELECT taxed(price), price.taxed(rate := 3), kind(price), kind('a'::VARCHAR) FROM"
            + " under(5)",
        "8|12|number|text");
    run("DROP MACRO taxed; DROP MACRO TABLE under");
    refused("SELECT taxed(1)", "42704", "taxed");
  }

  @Test
  void commentsAreSetAndCleared() {
    run(
        """
        CREATE TABLE teas (price INT); CREATE VIEW menu AS FROM teas;
        COMMENT ON TABLE teas IS 'loose'; COMMENT ON COLUMN teas.price IS 'pence';
        COMMENT ON VIEW menu IS 'draft'; COMMENT ON VIEW menu IS NULL;
        ALTER TABLE teas RENAME price TO cost
        """);
    reopen();
    expect(
        "SELECT t.comment, c.comment, v.comment FROM duckdb_tables() t JOIN duckdb_columns() c"
            + " USING (table_name), duckdb_views() v WHERE table_name = 'teas' AND view_name ="
            + " 'menu'",
        "loose|pence|null");
  }
}
