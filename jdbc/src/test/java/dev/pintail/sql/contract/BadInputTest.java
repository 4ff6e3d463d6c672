package dev.pintail.sql.contract;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class BadInputTest extends OnOneCatalog {
  @BeforeEach
  void define() {
    run("CREATE TABLE jars AS SELECT range::INT AS grams, 'jam' AS label FROM range(20)");
  }

  @Test
  void mistakesAreNamed() {
    refused("SELEKT 1", "42601", "SELEKT");
    refused("INSERT INTO jars VALUES (1, 'open)", "42601", "not closed");
    refused("INSERT INTO jugs VALUES (1)", "42704", "jugs");
    refused("INSERT INTO jars (ounces) VALUES (1)", "42704", "ounces");
    refused("INSERT INTO jars VALUES (1)", "42000", "1 values", "2 columns");
    refused("INSERT INTO jars VALUES ('heavy', 'jam')", "22000", "heavy");
    refused("UPDATE jars SET grams = 1, grams = 2", "42000", "grams");
    refused("UPDATE jars SET grams = max(grams)", "42000", "aggregate");
    refused("CREATE TABLE twins (a INT, A INT)", "42710", "A");
    refused("ALTER TABLE jars SET PARTITIONED BY (year(label))", "42000", "label");
    refused("COPY jars FROM " + file("missing.csv"), "58030", "missing.csv");
    refused("CALL set_option('colour', 1)", "22023", "colour");
    refused("CALL set_option('parquet_compression', 'rar')", "22023", "rar", "zstd");
    refused(
        "CALL ducklake_expire_snapshots('lake', versions => [1], older_than => now())",
        "22023",
        "not both");
  }

  @Test
  void whatALakeLacksIsRefusedAsUnsupported() {
    refused("CREATE TABLE k (a INT PRIMARY KEY)", "0A000", "PRIMARY KEY");
    refused("CREATE TABLE k (a INT, CHECK (a > 0))", "0A000", "CHECK");
    refused("CREATE TABLE k (a INT, b INT AS (a + 1))", "0A000", "generated");
    refused("CREATE TABLE k (a VARCHAR COLLATE nocase)", "0A000", "collation");
    refused("CREATE TABLE k (a INT[3])", "0A000", "INTEGER[3]");
    refused("CREATE INDEX i ON jars (grams)", "0A000", "index");
    refused("CREATE SEQUENCE s", "0A000", "not supported");
    refused("DELETE FROM jars RETURNING *", "0A000", "RETURNING");
    refused("INSERT OR REPLACE INTO jars VALUES (1, 'a')", "0A000", "MERGE");
  }

  @Test
  void failureAfterManyRowsLeavesNoFile() {
    String late =
        "SELECT if(range < 300000, range, error('spilt'))::INT, 'x' || range % 3 FROM"
            + " range(300001)";
    refused("CREATE TABLE more AS " + late, "22000", "spilt");
    run("ALTER TABLE jars SET PARTITIONED BY (label)");
    refused("INSERT INTO jars " + late, "22000", "spilt");
    refused("UPDATE jars SET grams = if(grams < 19, 0, error('spilt'))", "22000", "spilt");
  }
}
