package dev.pintail.testkit.history;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes up statements that change rows. */
final class RowSteps {
  private final Dice dice;

  RowSteps(Dice dice) {
    this.dice = dice;
  }

  Step random(Table table) {
    int choice = table.rows().size() < 3 && dice.percent(80) ? 0 : dice.below(100);
    if (choice < 42) {
      return insert(table);
    }
    if (choice < 67 || table.columns().isEmpty()) {
      return delete(table);
    }
    return choice < 88 ? update(table) : merge(table);
  }

  private Step insert(Table table) {
    boolean allColumns = dice.percent(70);
    List<Column> given = allColumns ? table.columns() : dice.some(table.columns(), 2);
    List<Row> rows =
        Stream.generate(() -> newRow(table, dice.newKey(), given))
            .limit(dice.percent(70) ? dice.between(1, 4) : dice.between(5, 14))
            .toList();
    String values = values(rows, given);
    return Step.on(
        table,
        Step.Kind.INSERT,
        "INSERT INTO %s%s %s"
            .formatted(
                table.sql(),
                allColumns ? "" : " " + names(given),
                dice.percent(70) ? values : "SELECT * FROM (" + values + ")"),
        target -> target.editRows(all -> rows.forEach(row -> all.put(row.key(), row))));
  }

  private Step delete(Table table) {
    if (dice.percent(6)) {
      return Step.on(
          table,
          Step.Kind.CHANGE_ROWS,
          (dice.percent(50) ? "TRUNCATE " : "DELETE FROM ") + table.sql(),
          target -> target.editRows(Map::clear));
    }
    Condition condition = Condition.random(table, dice);
    return Step.on(
        table,
        Step.Kind.CHANGE_ROWS,
        "DELETE FROM " + table.sql() + " WHERE " + condition.sql(),
        target -> target.editRows(all -> all.values().removeIf(condition.keeps())));
  }

  private Step update(Table table) {
    List<Column> columns = dice.some(table.columns(), 2);
    Map<Integer, @Nullable Long> cells = randomCells(columns);
    Condition condition = Condition.random(table, dice);
    return Step.on(
        table,
        Step.Kind.CHANGE_ROWS,
        "UPDATE %s SET %s WHERE %s"
            .formatted(
                table.sql(),
                columns.stream()
                    .map(column -> column.name() + " = " + column.literal(cells))
                    .collect(joining(", ")),
                condition.sql()),
        target ->
            target.editRows(
                all ->
                    all.replaceAll(
                        (key, row) -> condition.keeps().test(row) ? row.updated(cells) : row)));
  }

  private Step merge(Table table) {
    Column column = dice.pick(table.columns());
    List<Column> given = List.of(column);
    List<Long> keys = new ArrayList<>(dice.some(List.copyOf(table.rowsByKey().keySet()), 6));
    Stream.generate(dice::newKey).limit(dice.between(keys.isEmpty() ? 1 : 0, 3)).forEach(keys::add);
    List<Row> source = keys.stream().map(key -> newRow(table, key, given)).toList();
    boolean deletes = dice.percent(30);
    String sql =
        ("MERGE INTO %s AS target USING (%s) AS source(id, val) ON target.k = source.id"
                + " WHEN MATCHED THEN %s WHEN NOT MATCHED THEN INSERT %s VALUES (id, val)")
            .formatted(
                table.sql(),
                values(source, given),
                deletes ? "DELETE" : "UPDATE SET " + column.name() + " = val",
                names(given));
    return Step.on(
        table,
        Step.Kind.CHANGE_ROWS,
        sql,
        target ->
            target.editRows(
                all -> {
                  for (Row row : source) {
                    Row matched = all.remove(row.key());
                    if (matched == null) {
                      all.put(row.key(), row);
                    } else if (!deletes) {
                      all.put(row.key(), matched.updated(cellsOf(column, row)));
                    }
                  }
                }));
  }

  private static Map<Integer, @Nullable Long> cellsOf(Column column, Row row) {
    Map<Integer, @Nullable Long> cells = new HashMap<>();
    column.flattened().forEach(part -> cells.put(part.id(), part.valueIn(row.cells())));
    return cells;
  }

  private Row newRow(Table table, long key, List<Column> given) {
    Map<Integer, @Nullable Long> cells = new HashMap<>();
    table.columns().forEach(column -> cells.put(column.id(), column.currentDefault()));
    cells.putAll(randomCells(given));
    return new Row(key, 0, cells);
  }

  private Map<Integer, @Nullable Long> randomCells(List<Column> columns) {
    Map<Integer, @Nullable Long> cells = new HashMap<>();
    for (Column part : columns.stream().flatMap(Column::flattened).toList()) {
      cells.put(part.id(), dice.percent(15) ? null : part.type().randomValue(dice));
    }
    return cells;
  }

  private static String names(List<Column> columns) {
    return columns.stream().map(column -> ", " + column.name()).collect(joining("", "(k", ")"));
  }

  private static String values(List<Row> rows, List<Column> columns) {
    return rows.stream()
        .map(
            row ->
                columns.stream()
                    .map(column -> ", " + column.literal(row.cells()))
                    .collect(joining("", "(" + row.key(), ")")))
        .collect(joining(", ", "VALUES ", ""));
  }
}
