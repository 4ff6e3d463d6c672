package dev.pintail.testkit.history;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.Predicate;

/** A WHERE clause and the rows that it keeps. There is no NOT, so unknown can count as false. */
record Condition(String sql, Predicate<Row> keeps) {
  private record Comparison(String sql, IntPredicate accepts) {}

  private static final List<Comparison> COMPARISONS =
      List.of(
          new Comparison("=", order -> order == 0),
          new Comparison("=", order -> order == 0),
          new Comparison("<>", order -> order != 0),
          new Comparison("<", order -> order < 0),
          new Comparison("<=", order -> order <= 0),
          new Comparison(">", order -> order > 0),
          new Comparison(">=", order -> order >= 0));

  static Condition random(Table table, Dice dice) {
    Condition first = simple(table, dice);
    if (dice.percent(75)) {
      return first;
    }
    Condition second = simple(table, dice);
    return dice.percent(50)
        ? new Condition(first.sql + " AND " + second.sql, first.keeps.and(second.keeps))
        : new Condition(first.sql + " OR " + second.sql, first.keeps.or(second.keeps));
  }

  private static Condition simple(Table table, Dice dice) {
    return table.columns().isEmpty() || dice.percent(40)
        ? onKey(table, dice)
        : onColumn(dice.pick(table.paths()), dice);
  }

  private static Condition onKey(Table table, Dice dice) {
    List<Long> keys =
        table.rows().isEmpty() ? List.of(0L) : List.copyOf(table.rowsByKey().keySet());
    if (dice.percent(30)) {
      int divisor = dice.between(2, 5);
      int remainder = dice.below(divisor);
      return new Condition(
          "k % " + divisor + " = " + remainder, row -> row.key() % divisor == remainder);
    }
    if (dice.percent(50)) {
      List<Long> chosen = dice.some(keys, 3);
      return new Condition(
          chosen.stream().map(String::valueOf).collect(joining(", ", "k IN (", ")")),
          row -> chosen.contains(row.key()));
    }
    long low = dice.pick(keys);
    long high = low + dice.below(12);
    return new Condition(
        "k BETWEEN " + low + " AND " + high, row -> row.key() >= low && row.key() <= high);
  }

  private static Condition onColumn(ColumnPath path, Dice dice) {
    ColumnType type = path.last().type();
    if (!type.isScalar() || dice.percent(20)) {
      return dice.percent(70)
          ? new Condition(path.sql() + " IS NULL", row -> path.valueIn(row) == null)
          : new Condition(path.sql() + " IS NOT NULL", row -> path.valueIn(row) != null);
    }
    Comparison comparison = dice.pick(COMPARISONS);
    long constant = type.randomValue(dice);
    return new Condition(
        path.sql() + " " + comparison.sql + " " + type.literal(constant),
        row -> {
          Long value = path.valueIn(row);
          return value != null && comparison.accepts.test(Long.compare(value, constant));
        });
  }
}
