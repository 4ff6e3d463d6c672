package dev.pintail.sql.interleaving;

import static java.util.stream.Collectors.joining;

import dev.pintail.testkit.interleaving.Answer;
import dev.pintail.testkit.interleaving.Assignment;
import dev.pintail.testkit.interleaving.Condition;
import dev.pintail.testkit.interleaving.Place;
import dev.pintail.testkit.interleaving.Row;
import dev.pintail.testkit.interleaving.Statements;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** The model's statements in SQL. */
record SqlStatements(Link link, String table) implements Statements {
  private static final Set<Place> SOMEWHERE = Set.of(Place.UNKNOWN);

  @Override
  public Answer select(Condition where) {
    return Answer.found(
        link.query("FROM lake." + table + clause(where), row -> Link.rowOf(row, 1)));
  }

  @Override
  public Answer insert(List<Row> rows) {
    return change("INSERT INTO lake.%s (%s) %s".formatted(table, columns("", rows), values(rows)));
  }

  @Override
  public Answer insertIfAbsent(Row row) {
    List<Row> rows = List.of(row);
    return change(
        "INSERT INTO lake.%1$s (%2$s) SELECT * FROM (%3$s) WHERE NOT EXISTS (FROM lake.%1$s WHERE k = %4$s)"
            .formatted(table, columns("", rows), values(rows), row.key()));
  }

  @Override
  public Answer delete(Condition where) {
    return change("DELETE FROM lake." + table + clause(where));
  }

  @Override
  public Answer update(Condition where, Assignment assignment) {
    return change("UPDATE lake." + table + " SET " + assignment + clause(where));
  }

  @Override
  public Answer upsert(List<Row> rows) {
    return change(
        """
        MERGE INTO lake.%1$s AS t USING (%2$s) AS s(%3$s) ON t.k = s.k
        WHEN MATCHED THEN UPDATE SET v = s.v WHEN NOT MATCHED THEN INSERT (%3$s) VALUES (%4$s)
        """
            .formatted(table, values(rows), columns("", rows), columns("s.", rows)));
  }

  @Override
  public Answer maintain(Move step) {
    String call =
        switch (step) {
          case FLUSH -> "flush_inlined_data('lake', table_name => '" + table + "')";
          case MERGE -> "merge_adjacent_files('lake', '" + table + "')";
          case REWRITE -> "rewrite_data_files('lake', '" + table + "', delete_threshold => 0)";
        };
    boolean isIdle = link.query("CALL ducklake_" + call, row -> true).isEmpty();
    // A flush does not report the deletions that it has moved.
    return Answer.changed(0, isIdle && step != Move.FLUSH ? Set.of() : SOMEWHERE);
  }

  @Override
  public void create() {
    link.run(
        "CREATE TABLE lake.%s (%s INT)".formatted(table, String.join(" INT, ", Row.FIRST_COLUMNS)));
  }

  @Override
  public void addColumn(int column) {
    alter("ADD COLUMN " + Row.columnName(column) + " INT");
  }

  @Override
  public void requireValue(boolean required) {
    alter(required ? "ALTER v SET NOT NULL" : "ALTER v DROP NOT NULL");
  }

  @Override
  public void partition(boolean byGroup) {
    alter(byGroup ? "SET PARTITIONED BY (g)" : "RESET PARTITIONED BY");
  }

  @Override
  public void drop() {
    link.run("DROP TABLE lake." + table);
  }

  private void alter(String action) {
    link.run("ALTER TABLE lake." + table + " " + action);
  }

  private Answer change(String sql) {
    return Answer.changed(link.run(sql));
  }

  private static String clause(Condition where) {
    return where.kind() == Condition.Kind.ALL ? "" : " WHERE " + where;
  }

  private static String columns(String prefix, List<Row> rows) {
    return IntStream.range(0, widthOf(rows))
        .mapToObj(column -> prefix + Row.columnName(column))
        .collect(joining(", "));
  }

  private static String values(List<Row> rows) {
    return rows.stream()
        .map(
            row ->
                row.padded(widthOf(rows)).stream()
                    .map(String::valueOf)
                    .collect(joining(", ", "(", ")")))
        .collect(joining(", ", "VALUES ", ""));
  }

  private static int widthOf(List<Row> rows) {
    return rows.stream()
        .mapToInt(row -> row.cells().size())
        .reduce(Row.FIRST_COLUMNS.size(), Math::max);
  }
}
