package dev.pintail.model;

import java.io.Serializable;

/**
 * What a column holds in a new row that gives it no value.
 *
 * @param text a value's text form or, for an expression, DuckDB SQL
 */
public record ColumnDefault(String text, boolean isExpression) implements Serializable {
  public static ColumnDefault literal(String text) {
    // The catalog spells "no default" as the literal NULL, so that text has to be an expression.
    return text.equals("NULL") ? expression("'NULL'") : new ColumnDefault(text, false);
  }

  public static ColumnDefault expression(String sql) {
    return new ColumnDefault(sql, true);
  }

  /** The default as DuckDB SQL. */
  public String sql() {
    return isExpression ? text : "'" + text.replace("'", "''") + "'";
  }
}
