package dev.pintail.model;

import static java.util.Objects.requireNonNull;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/** A condition on a table's top-level columns. As in SQL, no comparison matches NULL. */
public sealed interface Filter extends Serializable {
  /** Matches every row. */
  static Filter all() {
    return new And(List.of());
  }

  default <T> T accept(Visitor<T> visitor) {
    if (this instanceof Compare compare) {
      return visitor.compare(compare.column, compare.operator, compare.value);
    }
    if (this instanceof In in) {
      return visitor.in(in.column, in.values);
    }
    if (this instanceof NullTest test) {
      return visitor.nullTest(test.column, test.wantsNull);
    }
    List<T> parts = partsOf(this).map(part -> part.accept(visitor)).toList();
    return this instanceof And ? visitor.and(parts) : visitor.or(parts);
  }

  /** Gives each kind of filter a meaning. */
  interface Visitor<T> {
    T compare(String column, Operator operator, Object value);

    default T in(String column, List<Object> values) {
      return or(values.stream().map(value -> compare(column, Operator.EQUAL, value)).toList());
    }

    T nullTest(String column, boolean wantsNull);

    T and(List<T> parts);

    T or(List<T> parts);
  }

  /** The comparisons, with their SQL. */
  enum Operator {
    EQUAL("="),
    NOT_EQUAL("<>"),
    LESS("<"),
    LESS_OR_EQUAL("<="),
    GREATER(">"),
    GREATER_OR_EQUAL(">=");

    private final String sql;

    Operator(String sql) {
      this.sql = sql;
    }

    public String sql() {
      return sql;
    }

    /** The same comparison with its sides swapped. */
    public Operator mirrored() {
      return switch (this) {
        case LESS -> GREATER;
        case LESS_OR_EQUAL -> GREATER_OR_EQUAL;
        case GREATER -> LESS;
        case GREATER_OR_EQUAL -> LESS_OR_EQUAL;
        case EQUAL, NOT_EQUAL -> this;
      };
    }
  }

  /** Compares a column with a value that its type can hold. */
  record Compare(String column, Operator operator, Object value) implements Filter {
    public Compare {
      requireNonNull(value, "No comparison matches NULL: use Filter.isNull");
    }
  }

  /** Matches when a column equals any of the values, of which there may be very many. */
  record In(String column, List<Object> values) implements Filter {
    public In {
      values.forEach(
          value -> requireNonNull(value, "No comparison matches NULL: use Filter.isNull"));
      values = List.copyOf(values);
    }
  }

  /** IS NULL or IS NOT NULL. */
  record NullTest(String column, boolean wantsNull) implements Filter {}

  /** Matches when all parts do. */
  record And(List<Filter> parts) implements Filter {}

  /** Matches when any part does. */
  record Or(List<Filter> parts) implements Filter {}

  static Filter equalTo(String column, Object value) {
    return new Compare(column, Operator.EQUAL, value);
  }

  static Filter notEqualTo(String column, Object value) {
    return new Compare(column, Operator.NOT_EQUAL, value);
  }

  static Filter lessThan(String column, Object value) {
    return new Compare(column, Operator.LESS, value);
  }

  static Filter atMost(String column, Object value) {
    return new Compare(column, Operator.LESS_OR_EQUAL, value);
  }

  static Filter greaterThan(String column, Object value) {
    return new Compare(column, Operator.GREATER, value);
  }

  static Filter atLeast(String column, Object value) {
    return new Compare(column, Operator.GREATER_OR_EQUAL, value);
  }

  static Filter in(String column, Collection<?> values) {
    return new In(column, new ArrayList<>(values));
  }

  static Filter isNull(String column) {
    return new NullTest(column, true);
  }

  static Filter isNotNull(String column) {
    return new NullTest(column, false);
  }

  default Filter and(Filter other) {
    return equals(all()) ? other : new And(List.of(this, other));
  }

  /** Whether its form alone shows that it matches every row. */
  default boolean matchesAll() {
    return this instanceof And and
        ? and.parts.stream().allMatch(Filter::matchesAll)
        : this instanceof Or or && or.parts.stream().anyMatch(Filter::matchesAll);
  }

  default boolean mentions(String column) {
    if (this instanceof In in) {
      return Names.same(in.column(), column);
    }
    if (this instanceof Compare compare) {
      return Names.same(compare.column(), column);
    }
    if (this instanceof NullTest test) {
      return Names.same(test.column(), column);
    }
    return partsOf(this).anyMatch(part -> part.mentions(column));
  }

  default Filter or(Filter other) {
    return new Or(List.of(this, other));
  }

  private static Stream<Filter> partsOf(Filter junction) {
    return (junction instanceof And and ? and.parts : ((Or) junction).parts).stream();
  }
}
