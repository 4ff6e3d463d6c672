package dev.pintail.sql.contract;

import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Where a change feed starts and ends, when it is bounded by times or by expiry. */
class ChangeBoundsTest extends OnOneCatalog {
  private static final String TICK = " INTERVAL 1 MICROSECOND";

  private List<String> times = List.of();

  /** Snapshots 2 to 4 insert their own ids. */
  @BeforeEach
  void fill() {
    run(
        "CREATE TABLE t (k INTEGER); INSERT INTO t VALUES (2); INSERT INTO t VALUES (3); INSERT"
            + " INTO t VALUES (4)");
    times =
        rows(
            "SELECT 'TIMESTAMPTZ ''' || snapshot_time || '''' FROM snapshots() ORDER BY"
                + " snapshot_id");
  }

  @Test
  void aTimeWithNoSnapshotHasNoChanges() {
    for (String span :
        List.of(
            "now() + INTERVAL 1 DAY, now() + INTERVAL 2 DAY",
            "DATE '2001-01-01', DATE '2001-01-02'",
            after(2) + ", " + before(3),
            times.get(0) + ", " + before(1),
            times.get(4) + ", " + times.get(2))) {
      for (String function : List.of("table_changes", "table_insertions", "table_deletions")) {
        expect("SELECT k FROM %s('t', %s)".formatted(function, span));
      }
    }
    expect("FROM log(until => DATE '2001-01-01')");
    expect("FROM log(after => %s, until => %s)".formatted(times.get(2), before(3)));
    expect("SELECT k FROM diff('t', DATE '2001-01-01', %s)".formatted(before(4)), "2", "3");
    expect("FROM diff('t', DATE '2001-01-01', DATE '2001-01-02')");
  }

  @Test
  void timesPickExactlyTheirSnapshots() {
    expect(changes(times.get(2), times.get(3)), "2", "3");
    expect(changes(after(2), before(4)), "3");
    expect(changes("3", "now()"), "3", "4");
    run("CALL expire_snapshots(versions => [3])");
    expect(changes("DATE '2001-01-01'", times.get(2)), "2");
    expect(changes(times.get(4), "now()"), "4");
    expect(changes(after(4), "now()"));
    refused(changes(after(2), "now()"), "72000", "expired");
    refused(changes(times.get(2), before(4)), "72000", "3");
  }

  @Test
  void aNewReaderStartsWithTheOldestRowsThatAreKept() {
    run(
        "DELETE FROM t WHERE k = 2; ALTER TABLE t RENAME TO u; ALTER TABLE u ADD COLUMN v INTEGER"
            + " DEFAULT 0; UPDATE u SET v = 1 WHERE k = 3");
    run("CALL expire_snapshots(versions => [0, 1, 2, 3, 4, 5])");
    String feed = "SELECT snapshot_id, change_type, k, v FROM changes('u')";
    expect(feed, "6|insert|3|0", "6|insert|4|0", "8|update_preimage|3|0", "8|update_postimage|3|1");
    expect("SELECT snapshot_id, k FROM changes('u', until => 6)", "6|3", "6|4");
    run("CALL expire_snapshots(versions => [7])");
    expect(feed, "8|insert|3|1", "8|insert|4|0");
  }

  private static String changes(String start, String end) {
    return "SELECT k FROM table_changes('t', %s, %s)".formatted(start, end);
  }

  private String after(int snapshot) {
    return times.get(snapshot) + " +" + TICK;
  }

  private String before(int snapshot) {
    return times.get(snapshot) + " -" + TICK;
  }
}
