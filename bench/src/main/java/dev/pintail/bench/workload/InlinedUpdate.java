package dev.pintail.bench.workload;

import dev.pintail.bench.harness.Bench;
import dev.pintail.bench.harness.Database;
import dev.pintail.bench.harness.Script;
import dev.pintail.bench.report.Row;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;

/** UPDATE of one row that lives in the catalog. */
final class InlinedUpdate {
  /** Old versions pile up, so without new tables the faster contender would have the larger one. */
  private static final int UPDATES_PER_TABLE = 100;

  private InlinedUpdate() {}

  static List<Row> run(Bench bench) throws IOException {
    Script script =
        Script.timing(
                (lake, n) ->
                    lake.execute("UPDATE accounts SET balance = balance + 1 WHERE id = " + n % 5))
            .beforeEach(
                (lake, n) -> {
                  if (updatesOfTable(n) == 1) {
                    lake.execute(
                        "CREATE OR REPLACE TABLE accounts (id BIGINT, balance BIGINT)",
                        "INSERT INTO accounts VALUES (0, 0), (1, 0), (2, 0), (3, 0), (4, 0)");
                  }
                })
            .afterEach(
                (lake, n) -> {
                  if (updatesOfTable(n) == UPDATES_PER_TABLE) {
                    verify(lake, n);
                  }
                })
            .atEnd(InlinedUpdate::verify);
    return List.of(
        Row.of("UPDATE of one inlined row", bench.race().run(bench.entries(script)))
            .timesAsFast(3));
  }

  private static long updatesOfTable(long repetition) {
    return (repetition - 1) % UPDATES_PER_TABLE + 1;
  }

  private static void verify(Database lake, long repetition) throws SQLException {
    lake.expect("SELECT count(*), sum(balance) FROM accounts", 5, updatesOfTable(repetition));
    lake.expectFiles("accounts", 0);
  }
}
