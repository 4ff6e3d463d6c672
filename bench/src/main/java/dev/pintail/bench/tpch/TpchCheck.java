package dev.pintail.bench.tpch;

import dev.pintail.bench.harness.Checks;
import dev.pintail.bench.harness.Database;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/**
 * Puts a lake and plain tables through the same changes, and compares their answers along the way.
 */
public final class TpchCheck {
  /** The large changes write files, and the small ones are inlined. */
  private static final List<String> CHANGES =
      List.of(
          "DELETE FROM lineitem WHERE l_orderkey % 11 = 3",
          "DELETE FROM orders WHERE o_orderkey % 11 = 3",
          "DELETE FROM lineitem WHERE l_partkey % 13 = 5",
          "UPDATE lineitem SET l_discount = l_discount + 0.01, l_shipdate = l_shipdate + 3 WHERE"
              + " l_suppkey % 7 = 2",
          "UPDATE partsupp SET ps_supplycost = ps_supplycost * 2 WHERE ps_partkey % 5 = 0",
          "UPDATE customer SET c_mktsegment = 'BUILDING' WHERE c_custkey % 9 = 0",
          "UPDATE customer SET c_acctbal = c_acctbal + 500 WHERE c_custkey % 9 = 1",
          "DELETE FROM lineitem WHERE l_orderkey = 1",
          "UPDATE lineitem SET l_quantity = 50 WHERE l_orderkey = 7",
          "UPDATE supplier SET s_nationkey = 7 WHERE s_suppkey <= 3",
          "UPDATE nation SET n_regionkey = 2 WHERE n_name = 'EGYPT'");

  /** Each gives the amount of work that it did. */
  private static final List<String> COMPACTION =
      List.of(
          "SELECT coalesce(sum(rows_flushed), 0) FROM ducklake_flush_inlined_data('lake')",
          "SELECT count(*) FROM ducklake_merge_adjacent_files('lake')",
          "SELECT count(*) FROM ducklake_rewrite_data_files('lake', delete_threshold => 0.05)");

  private TpchCheck() {}

  /** Throws at the first difference. The lake must be empty. */
  public static void run(Database lake, TpchData data, TpchQueries queries) throws SQLException {
    try (Database plain = Database.bareEngine()) {
      for (Database database : List.of(plain, lake)) {
        data.loadInto(database);
        queries.createViews(database);
      }
      Answers loaded = queries.run(plain);
      loaded.expect("after loading", queries.run(lake));

      for (String change : CHANGES) {
        Checks.expect("the rows changed by " + change, update(plain, change), update(lake, change));
      }
      Answers changed = queries.run(plain);
      Checks.expect("whether the changes show", true, !changed.differences(loaded).isEmpty());
      changed.expect("after the changes", queries.run(lake));

      for (String step : COMPACTION) {
        Checks.expect("whether there was work for " + step, true, lake.numbers(step).get(0) > 0);
      }
      changed.expect("after compaction", queries.run(lake));
    }
  }

  private static int update(Database database, String change) throws SQLException {
    try (Statement statement = database.connection().createStatement()) {
      return statement.executeUpdate(change);
    }
  }
}
