package dev.pintail.engine;

import dev.pintail.model.Names;

/**
 * An expression in DuckDB's SQL. Where a write takes values, only this is ever read as SQL: a
 * string is text.
 */
public record Expression(String sql) {
  /** A column's default. It can only stand for a column's whole value. */
  public static final Expression DEFAULT = new Expression("DEFAULT");

  /** For collections that cannot hold {@code null}. */
  public static final Expression NULL = new Expression("NULL");

  public static Expression of(String sql) {
    return Names.same(sql.strip(), DEFAULT.sql) ? DEFAULT : new Expression(sql);
  }

  /** The expression in brackets, which a comment at its end cannot hide. */
  @Override
  public String toString() {
    return "(" + sql + "\n)";
  }
}
