package dev.pintail.testkit.history;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.SortedMap;

/**
 * A query and its right answer. All probes have the same three columns, so that many can be asked
 * at once: the row id, the key and the row as text.
 */
record Probe(String sql, List<String> expected) {
  private static final String ROWS =
      "SELECT rowid, k, CAST(struct_pack(*COLUMNS(*)) AS VARCHAR) FROM ";
  private static final String TOTAL =
      "SELECT NULL::BIGINT, NULL::BIGINT, CAST(%s AS VARCHAR) FROM ";

  /** Reads a table in one state, by a FROM clause that should give that state. */
  record Source(Table table, String from) {
    static Source current(Table table) {
      return new Source(table, table.sql());
    }

    static Source at(long snapshot, Table table) {
      return new Source(table, table.sql() + " AT (VERSION => " + snapshot + ")");
    }

    Probe all() {
      return new Probe(ROWS + from, table.rows().stream().map(this::text).toList());
    }

    Probe where(Condition condition) {
      return new Probe(
          ROWS + from + " WHERE " + condition.sql(),
          table.rows().stream().filter(condition.keeps()).map(this::text).toList());
    }

    /** A count may be answered from the catalog alone. */
    Probe count() {
      return new Probe(TOTAL.formatted("count(*)") + from, List.of("" + table.rows().size()));
    }

    private String text(Row row) {
      return "{" + table.text(row) + "}";
    }
  }

  /** The query with a first column that tells its rows from those of other probes. */
  String labelled(int label) {
    return "SELECT " + label + "," + sql.substring("SELECT".length());
  }

  static Probe tableNames(LakeState state) {
    return new Probe(
        TOTAL.formatted("table_name") + "duckdb_tables() WHERE database_name = 'lake'",
        state.names());
  }

  /**
   * The change feed is the difference between each snapshot and the one before.
   *
   * @param table as it is at {@code last}
   */
  static Probe changes(Timeline timeline, Table table, long first, long last) {
    List<String> expected = new ArrayList<>();
    for (long snapshot = first; snapshot <= last; snapshot++) {
      SortedMap<Long, Row> before = timeline.at(snapshot - 1).rowsOf(table.id());
      SortedMap<Long, Row> after = timeline.at(snapshot).rowsOf(table.id());
      expected.addAll(missingFrom(after, before, table, snapshot, "delete", "update_preimage"));
      expected.addAll(missingFrom(before, after, table, snapshot, "insert", "update_postimage"));
    }
    return new Probe(
        ("SELECT rowid, k, CAST(struct_pack(*COLUMNS(* EXCLUDE (rowid))) AS VARCHAR)"
                + " FROM lake.table_changes('%s', %s, %s)")
            .formatted(table.name(), first, last),
        expected);
  }

  private static List<String> missingFrom(
      SortedMap<Long, Row> other,
      SortedMap<Long, Row> rows,
      Table table,
      long snapshot,
      String ifAbsent,
      String ifUpdated) {
    return rows.values().stream()
        .filter(row -> !Objects.equals(row, other.get(row.key())))
        .map(
            row ->
                "{'snapshot_id': %s, 'change_type': %s, %s}"
                    .formatted(
                        snapshot,
                        other.containsKey(row.key()) ? ifUpdated : ifAbsent,
                        table.text(row)))
        .toList();
  }
}
