package dev.pintail.sql.contract;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class TimeTravelTest extends OnEveryCatalog {
  @BeforeEach
  void makeHistory() {
    run(
        """
        CREATE TABLE kings AS SELECT 'Offa' AS king;
        CREATE VIEW reigning AS SELECT count(*) FROM kings;
        INSERT INTO kings VALUES ('Cnut');
        ALTER TABLE kings ADD COLUMN reign INT DEFAULT 19;
        DROP TABLE kings
        """);
  }

  @Test
  void anotherLakeIsReadAtAVersionThatTheCurrentOneLacks() {
    run("ATTACH 'ducklake:sqlite:%s' AS other".formatted(directory.resolve("other.db")));
    run("CREATE TABLE other.t AS SELECT 1 AS k; INSERT INTO other.t VALUES (2)");
    expect("FROM other.t AT (VERSION => 1)", "1");
    refused("FROM other.t AT (VERSION => 3)", "72000", "newest is 2");
  }

  @Test
  void queriesSeeTheRowsColumnsAndViewsOfTheirSnapshot() {
    expect("FROM kings AT (VERSION => 1)", "Offa");
    expect("FROM kings AT (VERSION => 2 + 2)", "Offa|19", "Cnut|19");
    expect("FROM kings AT (VERSION => 3) EXCEPT FROM kings AT (VERSION => 1)", "Cnut");
    expect("FROM reigning AT (VERSION => 2)", "1");
    expect("FROM kings AT (TIMESTAMP => '%s')".formatted(timeOf(3)), "Offa", "Cnut");
    refused("FROM kings AT (VERSION => 5)", "42704", "kings", "version 5");
    refused("FROM kings AT (VERSION => 60)", "72000", "60");
    refused("FROM kings AT (TIMESTAMP => DATE '1016-01-01')", "72000", "1016");
  }

  @Test
  void attachmentIsPinnedAndReadOnly() {
    String time = timeOf(3);
    reopen("SNAPSHOT_VERSION 1");
    expect("FROM kings", "Offa");
    refused("INSERT INTO kings VALUES ('Ine')", "25006", "read-only");
    reopen("SNAPSHOT_TIME '%s'".formatted(time));
    expect("FROM kings", "Offa", "Cnut");
  }

  private String timeOf(int snapshot) {
    return rows("SELECT snapshot_time FROM snapshots() WHERE snapshot_id = " + snapshot).get(0);
  }
}
