package dev.pintail.sql.contract;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class AddedFilesTest extends OnEveryCatalog {
  @Test
  void filesAreMatchedByNameAndByHivePath() {
    run(
        """
        COPY (SELECT 'elm' AS TREE, 3::SMALLINT AS age, 'north' AS plot) TO %s (FORMAT parquet, PARTITION_BY plot);
        CREATE TABLE wood (age INT, tree VARCHAR, plot VARCHAR);
        CALL ducklake_add_data_files('lake', 'wood', %s);
        ALTER TABLE wood RENAME tree TO species
        """
            .formatted(file("survey"), file("survey/*/*.parquet")));
    reopen();
    expect("SELECT age, species, plot FROM wood WHERE plot = 'north'", "3|elm|north");
    assertThat(files()).isEmpty();
  }

  @Test
  void mismatchIsRefusedByColumnUnlessAllowed() {
    run(
        "COPY (SELECT 3 AS age, 1 AS girth) TO %s; CREATE TABLE wood (age INT, tree VARCHAR); CREATE TABLE saplings (age TINYINT, girth INT)"
            .formatted(file("a.parquet")));
    String add = "CALL ducklake_add_data_files('lake', '%s', " + file("a.parquet") + "%s)";
    refused(
        add.formatted("wood", ", allow_missing => true"), "22023", "girth", "ignore_extra_columns");
    refused(
        add.formatted("wood", ", ignore_extra_columns => true"), "22023", "tree", "allow_missing");
    refused(add.formatted("saplings", ""), "22023", "age");
    run(add.formatted("wood", ", allow_missing => true, ignore_extra_columns => true"));
    expect("FROM wood", "3|null");
  }
}
