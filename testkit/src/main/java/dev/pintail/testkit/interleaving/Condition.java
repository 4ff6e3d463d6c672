package dev.pintail.testkit.interleaving;

import static java.util.stream.Collectors.joining;

import java.util.List;

/** The filter of a statement. */
public record Condition(Kind kind, int column, List<Integer> values) {
  static final Condition ALL = new Condition(Kind.ALL, Row.ID, List.of());
  static final Condition NO_VALUE = new Condition(Kind.IS_NULL, Row.VALUE, List.of());

  /** BETWEEN has two values, and IN at least one. */
  public enum Kind {
    ALL,
    BETWEEN,
    IN,
    IS_NULL
  }

  static Condition between(int column, int low, int high) {
    return new Condition(Kind.BETWEEN, column, List.of(low, high));
  }

  static Condition in(int column, List<Integer> values) {
    return new Condition(Kind.IN, column, values);
  }

  public static Condition keysOf(List<Row> rows) {
    return in(Row.KEY, rows.stream().map(Row::key).toList());
  }

  public boolean matches(Row row) {
    Integer value = row.get(column);
    return switch (kind) {
      case ALL -> true;
      case BETWEEN -> value != null && value >= values.get(0) && value <= values.get(1);
      case IN -> value != null && values.contains(value);
      case IS_NULL -> value == null;
    };
  }

  /** As SQL. */
  @Override
  public String toString() {
    String name = Row.columnName(column);
    return switch (kind) {
      case ALL -> "true";
      case BETWEEN -> name + " BETWEEN " + values.get(0) + " AND " + values.get(1);
      case IN -> values.stream().map(String::valueOf).collect(joining(", ", name + " IN (", ")"));
      case IS_NULL -> name + " IS NULL";
    };
  }
}
