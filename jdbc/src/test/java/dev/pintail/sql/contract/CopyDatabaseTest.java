package dev.pintail.sql.contract;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class CopyDatabaseTest extends OnEveryCatalog {
  @Test
  void databaseIsCopiedIntoALakeAndBack() {
    run(
        """
        ATTACH ':memory:' AS origin; ATTACH ':memory:' AS clone; USE origin;
        CREATE SCHEMA farm;
        CREATE TABLE farm.ewes (tag INT NOT NULL, breed VARCHAR DEFAULT 'Soay');
        INSERT INTO farm.ewes (tag) FROM range(30);
        CREATE VIEW flock AS SELECT count(*) AS size FROM farm.ewes;
        CREATE MACRO twice(x, factor := 2) AS factor * x;
        CREATE MACRO farm.oldest() AS TABLE SELECT min(tag) FROM farm.ewes, flock;
        USE lake; COPY FROM DATABASE origin TO lake; DETACH origin
        """);
    assertThat(snapshot()).isEqualTo(1);
    expect("SELECT twice(size) FROM flock", "60");
    run(
        "COPY FROM DATABASE lake TO clone; USE clone; DETACH lake; INSERT INTO farm.ewes (tag)"
            + " VALUES (99)");
    expect("SELECT twice(size), breed FROM flock, farm.ewes WHERE tag = 99", "62|Soay");
    expect("FROM farm.oldest()", "0");
    client.fails("INSERT INTO farm.ewes (tag) VALUES (NULL)", "23000", "tag");
  }
}
