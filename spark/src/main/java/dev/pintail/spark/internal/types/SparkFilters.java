package dev.pintail.spark.internal.types;

import dev.pintail.model.Column;
import dev.pintail.model.Filter;
import dev.pintail.model.LakeException;
import dev.pintail.model.file.ColumnStats;
import dev.pintail.model.value.Values;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.connector.expressions.Expression;
import org.apache.spark.sql.connector.expressions.Literal;
import org.apache.spark.sql.connector.expressions.NamedReference;
import org.apache.spark.sql.connector.expressions.filter.Predicate;

/**
 * Turns Spark's predicates into a filter that matches at least the same rows. Spark still applies
 * its own.
 */
public record SparkFilters(List<Column> columns) {
  /** A longer list would cost more to test against every file than it could save. */
  private static final int MAX_LISTED_VALUES = 500;

  private static final Map<String, Filter.Operator> COMPARISONS =
      Map.of(
          "=", Filter.Operator.EQUAL,
          "<=>", Filter.Operator.EQUAL,
          "<>", Filter.Operator.NOT_EQUAL,
          "<", Filter.Operator.LESS,
          "<=", Filter.Operator.LESS_OR_EQUAL,
          ">", Filter.Operator.GREATER,
          ">=", Filter.Operator.GREATER_OR_EQUAL);

  public Filter allOf(Predicate[] predicates) {
    return Arrays.stream(predicates)
        .flatMap(predicate -> convert(predicate).stream())
        .reduce(Filter.all(), Filter::and);
  }

  /** Empty if the predicate says nothing that statistics could use. */
  public Optional<Filter> convert(Expression expression) {
    if (!(expression instanceof Predicate predicate)) {
      return Optional.empty();
    }
    Expression[] sides = predicate.children();
    return switch (predicate.name()) {
      case "AND" ->
          Arrays.stream(sides).flatMap(side -> convert(side).stream()).reduce(Filter::and);
      case "OR" -> convert(sides[0]).flatMap(left -> convert(sides[1]).map(left::or));
      case "NOT" ->
          sides[0] instanceof Predicate inner && inner.name().equals("=")
              ? compare(inner.children()[0], Filter.Operator.NOT_EQUAL, inner.children()[1])
              : Optional.empty();
      case "IS_NULL" -> column(sides[0]).map(column -> Filter.isNull(column.name()));
      case "IS_NOT_NULL" -> column(sides[0]).map(column -> Filter.isNotNull(column.name()));
      case "IN" ->
          column(sides[0])
              .flatMap(column -> in(column, Arrays.asList(sides).subList(1, sides.length)));
      case "STARTS_WITH" -> compare(sides[0], Filter.Operator.GREATER_OR_EQUAL, sides[1]);
      default ->
          Optional.ofNullable(COMPARISONS.get(predicate.name()))
              .flatMap(
                  operator ->
                      compare(sides[0], operator, sides[1])
                          .or(() -> compare(sides[1], operator.mirrored(), sides[0])));
    };
  }

  /** Matches at least the given values. */
  public static Filter anyOf(Column column, List<Object> values) {
    if (values.size() <= MAX_LISTED_VALUES) {
      return Filter.in(column.name(), values);
    }
    Comparator<Object> order = (one, other) -> Values.compare(column.type(), one, other);
    return Filter.atLeast(column.name(), Collections.min(values, order))
        .and(Filter.atMost(column.name(), Collections.max(values, order)));
  }

  private Optional<Filter> compare(Expression left, Filter.Operator operator, Expression right) {
    Column column = column(left).orElse(null);
    return column == null
            || (operator != Filter.Operator.EQUAL && SparkTypes.isShownAsText(column.type()))
        ? Optional.empty()
        : value(column, right).map(value -> new Filter.Compare(column.name(), operator, value));
  }

  private static Optional<Filter> in(Column column, List<Expression> list) {
    List<Optional<Object>> values =
        list.stream()
            .filter(item -> !(item instanceof Literal<?> literal && literal.value() == null))
            .map(item -> value(column, item))
            .toList();
    return values.contains(Optional.empty())
        ? Optional.empty()
        : Optional.of(anyOf(column, values.stream().map(Optional::orElseThrow).toList()));
  }

  private Optional<Column> column(Expression expression) {
    return expression instanceof NamedReference reference && reference.fieldNames().length == 1
        ? Column.named(columns, reference.fieldNames()[0])
        : Optional.empty();
  }

  private static Optional<Object> value(Column column, Expression expression) {
    if (expression instanceof Literal<?> literal
        && literal.value() != null
        && ColumnStats.hasBounds(column.type())
        && literal.dataType().equals(SparkTypes.toSpark(column.type()))) {
      try {
        return Optional.of(SparkValues.toLake(column.type(), literal.value()));
      } catch (LakeException outsideTheType) {
        return Optional.empty();
      }
    }
    return Optional.empty();
  }
}
