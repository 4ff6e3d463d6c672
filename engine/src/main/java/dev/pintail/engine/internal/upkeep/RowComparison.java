package dev.pintail.engine.internal.upkeep;

import dev.pintail.engine.internal.write.RowChanges;
import dev.pintail.engine.query.Output;
import dev.pintail.engine.query.RowShape;
import dev.pintail.engine.query.Scope;
import dev.pintail.engine.query.VirtualColumn;
import dev.pintail.model.Column;
import java.util.List;
import java.util.stream.Stream;

/** The SQL that compares two sets of a table's rows. */
public final class RowComparison {
  /** -1 for a row of the earlier side, and 1 for one of the later. */
  static final String SIDE = Scope.PREFIX + "side";

  /** Equal only for rows whose values are the same. */
  static final String DIGEST = Scope.PREFIX + "digest";

  private RowComparison() {}

  /** What a scan must give for a comparison: the row id, and the columns under writers' names. */
  public static List<Output> outputs(List<Column> columns) {
    Output id = Output.of(VirtualColumn.ROW_ID).as(RowChanges.ROW_ID);
    return Stream.concat(Stream.of(id), Output.allFor(columns).stream()).toList();
  }

  /**
   * The rows by which two relations differ, with {@link #SIDE}. Duplicates count. A row that was
   * deleted and inserted again unchanged is no difference.
   *
   * @param sameTable whether the row ids of the two sides have to do with each other
   * @param bothSides false if either is known to be empty
   */
  public static String differing(
      String before, String after, List<Column> columns, boolean sameTable, boolean bothSides) {
    String rows = sides(before, after, bothSides ? columns : List.of());
    // Of several equal rows, those that kept their ids are the ones that stayed.
    return bothSides ? unmatched(sameTable ? unmatchedVersions(rows) : rows, DIGEST) : rows;
  }

  /** Both relations, with {@link #SIDE} and the {@link #DIGEST} of some columns. */
  static String sides(String before, String after, List<Column> compared) {
    return "SELECT *, %s AS %s FROM (SELECT *, -1 AS %s FROM %s UNION ALL SELECT *, 1 FROM %s)"
        .formatted(RowShape.digest(compared), DIGEST, SIDE, before, after);
  }

  /** Leaves out the rows that are on both sides with the same id and values. */
  static String unmatchedVersions(String sides) {
    return unmatched(sides, DIGEST + ", " + RowChanges.ROW_ID);
  }

  /** Puts the names of our columns into a piece of SQL that holds no text of a user's. */
  public static String named(String sql) {
    return sql.replace("{id}", RowChanges.ROW_ID)
        .replace("{side}", SIDE)
        .replace("{digest}", DIGEST)
        .replace("{source}", VirtualColumn.SOURCE.columnName())
        .replace("{position}", VirtualColumn.POSITION.columnName());
  }

  /** Pairs off the rows of the two sides that have the same key, and keeps those left over. */
  private static String unmatched(String sides, String key) {
    return named(
            """
            FROM (%1$s) QUALIFY row_number() OVER (PARTITION BY %2$s, {side} ORDER BY {id} DESC)
                                <= {side} * sum({side}) OVER (PARTITION BY %2$s)
            """)
        .formatted(sides, key);
  }
}
