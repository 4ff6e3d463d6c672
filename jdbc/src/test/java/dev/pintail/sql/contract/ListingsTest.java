package dev.pintail.sql.contract;

import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ListingsTest extends OnOneCatalog {
  @BeforeEach
  void define() {
    run(
        "CREATE SCHEMA sky; CREATE TABLE stars (id INT NOT NULL, name VARCHAR DEFAULT 'x'); CREATE"
            + " VIEW sky.bright AS SELECT name FROM stars");
  }

  @Test
  void showAndDescribeIncludeTheLake() {
    expect("SHOW TABLES", "stars");
    expect("SHOW TABLES FROM sky", "bright");
    expect("SHOW DATABASES", "lake", "memory");
    expect(
        "SELECT schema, name, column_names FROM (SHOW ALL TABLES)",
        "main|stars|[id, name]",
        "sky|bright|[name]");
    for (String statement :
        List.of("DESCRIBE stars", "DESCRIBE TABLE lake.main.stars", "SHOW stars")) {
      expect(statement, "id|INTEGER|NO|null|null|null", "name|VARCHAR|YES|null|'x'|null");
    }
    expect(
        "PRAGMA table_info('stars')",
        "0|id|INTEGER|true|null|false",
        "1|name|VARCHAR|false|'x'|false");
  }

  @Test
  void informationSchemaIsAsTheTransactionSeesIt() {
    String tables =
        "SELECT table_name, table_type FROM information_schema.tables WHERE table_catalog = 'lake'";
    run("BEGIN; ALTER TABLE stars RENAME TO suns; DROP VIEW sky.bright");
    expect(tables, "suns|BASE TABLE");
    connect().expect(tables, "stars|BASE TABLE", "bright|VIEW");
    expect(
        "SELECT column_name, data_type, is_nullable FROM information_schema.columns WHERE"
            + " table_name = 'suns'",
        "id|INTEGER|NO",
        "name|VARCHAR|YES");
    expect(
        "SELECT attname FROM pg_class c JOIN pg_attribute ON attrelid = c.oid WHERE relname ="
            + " 'suns'",
        "id",
        "name");
  }
}
